#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/warning.h"
#include "framework/profile.h"
#include "release/release.h"

namespace ksched {

struct Context {
  const Cluster& cluster;
  const Profile& profile;
  Time now;
  std::uint64_t seed = 0;
  const release::Release* embedded = nullptr;  // of a program that brings its own copy of the plugins
};

// One attempt to place one pod.
struct Cycle : Context {
  struct ActiveFilter {
    const Plugin* plugin;
    std::unique_ptr<Filter> filter;
  };

  Cycle(const Context& context, PodId id)
      : Context(context),
        release(embedded != nullptr ? *embedded : cluster.release()),
        podId(id),
        pod(cluster.pod(id)) {}

  const release::Release& release;
  PodId podId;
  const api::Pod& pod;

  std::vector<const Plugin*> preFiltered;  // whose PreFilter ran
  std::vector<ActiveFilter> filters;       // in Filter order, less the skipped ones
  std::vector<ActiveFilter> idleFilters;   // prepared, but not run: not enabled at Filter, or PreFilter failed

  // For what we do not model and could change this pod's answer. Marks it as partial.
  void warn(std::string code, std::string message) const;
  mutable Warnings warnings;

  // A plugin's state, for its later steps. Null if PreFilter skipped it or did not run.
  template <class FilterType>
  const FilterType* filter() const {
    for (const auto* list : {&filters, &idleFilters}) {
      for (const ActiveFilter& active : *list) {
        if (const auto* typed = dynamic_cast<const FilterType*>(active.filter.get())) return typed;
      }
    }
    return nullptr;
  }
};

// A rejection in words.
Status statusOf(const Cycle& cycle, const Rejection& rejection);

// Why the nodes that a cycle looked at were turned down: the real Diagnosis.
struct Failure {
  std::vector<Rejection> rejections;
  Status preFilter;                  // if it is a rejection, it holds for every node
  std::vector<Symbol> narrowedBy;    // plugins whose PreFilter named the only nodes to try
  std::optional<NodeSet> onlyNodes;  // those nodes
  std::string message;               // "0/3 nodes are available: ...", before PostFilter adds to it
};

}  // namespace ksched
