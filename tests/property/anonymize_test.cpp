#include "snapshot/anonymize.h"

#include <gtest/gtest.h>

#include <set>

#include "doc/text_writer.h"
#include "load/load.h"
#include "load/objects.h"
#include "snapshot/vocabulary.h"

namespace ksched::snapshot {
namespace {

constexpr std::string_view kMarker = "quokka";
constexpr std::string_view kLongNumber = "918273645";

// Plants a marker in one string or key at a time, and sees whether it comes through.
class Planter {
 public:
  explicit Planter(const api::Object& object) : root_(load::encodeObject(object)) {}

  void plantBelow(doc::Tree& tree, const std::string& path, std::set<std::string>& tried) {
    for (std::size_t at = 0; at < tree.size(); ++at) {
      doc::Tree& child = tree.children()[at];
      const std::string key = child.key();
      const bool isEntry = tree.isObject() && isMapEntry(tree.key(), key);
      const std::string place = concat(path, '.', isEntry ? "*" : key);
      // An API server refuses any word but its own in these.
      if (place.ends_with(".apiVersion") || (holdsNoNames(key) && !(key == "status" && child.isObject()))) continue;
      if (!child.isString()) {
        plantBelow(child, place, tried);
      } else if (tried.insert(place).second) {
        const doc::Tree before = tree;
        for (const std::string& text : markedTexts()) {
          doc::Tree marked = doc::Tree::string(text);
          tree.isArray() ? void(tree.children()[at] = marked) : void(tree.set(key, marked));
          check(place);
          tree = before;
          if (!isEntry || (isResourceMap(tree.key()) && text.find('/') == std::string::npos)) continue;
          tree.add(text, before.children()[at]);
          check(place + " (key)");
          tree = before;
        }
      }
    }
  }

  doc::Tree& root() { return root_; }
  int planted = 0;

 private:
  static std::vector<std::string> markedTexts() {
    return {concat(kMarker, '-', kLongNumber), concat("kubernetes.io/", kMarker),
            concat(kMarker, ".k8s.io/", kLongNumber), concat("count/", kMarker)};
  }

  void check(const std::string& place) {
    api::Snapshot snapshot;
    try {
      snapshot.objects = {load::decodeObject(root_)};
    } catch (const InputError&) {
      return;  // the field takes no free text
    }
    if (snapshot.objects[0] == nullptr) return;
    ++planted;
    for (const api::ObjectPtr& object : anonymize(snapshot, DeviceSelectors::Rename).snapshot.objects) {
      const std::string saved = toString(load::encodeObject(*object));
      EXPECT_EQ(saved.find(kMarker), std::string::npos) << place;
      EXPECT_EQ(saved.find(kLongNumber), std::string::npos) << place;
    }
  }

  doc::Tree root_;
};

TEST(Anonymize, LeavesNoMarkerInAnyFieldThatWeKeep) {
  std::set<std::string> tried;
  int planted = 0;
  for (const char* path :
       {"fixtures/cluster/get.json.gz", "fixtures/demo", "fixtures/devices", "fixtures/knative/three-zones.yaml"}) {
    for (const api::ObjectPtr& object : load::loadSnapshot({path}, {.recursive = true}).objects) {
      Planter planter(*object);
      planter.plantBelow(planter.root(), std::string(object->kind().name), tried);
      planted += planter.planted;
    }
  }
  EXPECT_GT(planted, 1000);
}

}  // namespace
}  // namespace ksched::snapshot
