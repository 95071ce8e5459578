#include "support/snapshots.h"

#include <algorithm>

#include "base/text.h"
#include "doc/parse.h"
#include "load/load.h"
#include "load/objects.h"

namespace ksched::test {
namespace {

std::string withoutCommonIndent(std::string_view yaml) {
  const std::vector<std::string_view> lines = split(yaml, "\n");
  std::size_t indent = std::string_view::npos;
  for (const std::string_view line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::string text;
  for (const std::string_view line : lines) text += concat(line.substr(std::min(indent, line.size())), '\n');
  return text;
}

}  // namespace

api::Snapshot snapshotAsWritten(std::string_view yaml) {
  const bool blank = yaml.find_first_not_of(" \n") == std::string_view::npos;
  return blank ? api::Snapshot() : load::loadText(withoutCommonIndent(yaml));
}

api::Snapshot snapshotOf(std::string_view yaml) {
  api::Snapshot snapshot = snapshotAsWritten(yaml);
  for (api::ObjectPtr& object : snapshot.objects) {
    const std::shared_ptr<api::Object> copy = object->clone();
    copy->stored = true;
    object = copy;
  }
  return snapshot;
}

api::ObjectPtr objectOf(const api::Kind& kind, std::string_view yaml) {
  doc::Tree tree = doc::parseOneText(withoutCommonIndent(yaml));
  if (tree.find("apiVersion") == nullptr) tree.add("apiVersion", doc::Tree::string(kind.apiVersion));
  tree.set("kind", doc::Tree::string(kind.name));
  doc::Tree metadata = tree["metadata"];
  if (metadata.find("name") == nullptr) metadata.add("name", doc::Tree::string("x"));
  tree.set("metadata", std::move(metadata));
  return load::decodeObject(tree);
}

std::string loadErrorOf(std::string_view yaml) {
  try {
    snapshotAsWritten(yaml);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace ksched::test
