#include "framework/histogram.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace ksched {

void Histogram::add(const std::string& reason, std::size_t nodes) {
  if (nodes > 0) counts_[reason] += nodes;
}

void Histogram::add(const Cycle& cycle, std::span<const Rejection> rejections) {
  using Key = std::tuple<std::uint32_t, Code, std::uint64_t>;
  std::map<Key, std::size_t> distinct;
  auto last = distinct.end();
  for (const Rejection& rejection : rejections) {
    const Key key{rejection.filter, rejection.verdict.code, rejection.verdict.detail};
    if (last == distinct.end() || last->first != key) last = distinct.try_emplace(key).first;
    ++last->second;
  }
  for (const auto& [key, nodes] : distinct) {
    const auto& [filter, code, detail] = key;
    for (const std::string& reason : cycle.filters[filter].filter->reasons({code, detail})) add(reason, nodes);
  }
}

std::string Histogram::message(std::size_t allNodes) const {
  std::vector<std::string> entries;
  entries.reserve(counts_.size());
  for (const auto& [reason, nodes] : counts_) entries.push_back(concat(nodes, ' ', reason));
  std::sort(entries.begin(), entries.end());
  return noNodeMessage(allNodes, join(entries, ", "));
}

std::string noNodeMessage(std::size_t allNodes, const std::string& reason) {
  return concat("0/", allNodes, " nodes are available:", reason.empty() ? "" : concat(' ', reason, '.'));
}

Status narrowedOutStatus(const Failure& failure) {
  return {Code::UnschedulableAndUnresolvable,
          concat("node(s) didn't satisfy plugin(s) [", join(failure.narrowedBy, " "), ']')};
}

}  // namespace ksched
