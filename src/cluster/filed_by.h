#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "api/object.h"
#include "base/maps.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"

namespace ksched {

// The objects of one kind, by a name that each holds, such as that of its owner. An empty name files nothing.
template <class T, Symbol (*kNameIn)(const T&)>
class FiledBy final : public Index {
 public:
  explicit FiledBy(const Cluster& cluster) {
    for (const T* object : cluster.all<T>()) add(object);
  }

  void update(const Delta& change) override {
    const T* before = api::as<T>(change.before);
    if (before != nullptr && !kNameIn(*before).empty())
      files_[{before->metadata.ns, kNameIn(*before)}].erase(before->metadata.name);
    add(api::as<T>(change.after));
  }

  // Those of the key's namespace that hold its name, in the order of their own names.
  std::vector<const T*> under(api::NamespacedName key) const {
    std::vector<const T*> found;
    for (const auto& entry : entryOrEmpty(files_, key)) found.push_back(entry.second);
    return found;
  }

 private:
  void add(const T* object) {
    if (object != nullptr && !kNameIn(*object).empty())
      files_[{object->metadata.ns, kNameIn(*object)}][object->metadata.name] = object;
  }

  std::unordered_map<api::NamespacedName, std::map<Symbol, const T*, ByText>> files_;
};

}  // namespace ksched
