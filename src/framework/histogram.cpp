#include "framework/histogram.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "framework/filter.h"

namespace ksched {

void Histogram::add(const std::string& reason, std::size_t nodes) {
  if (nodes > 0) counts_[reason] += nodes;
}

void Histogram::add(const Cycle& cycle, std::span<const Rejection> rejections) {
  std::map<Rejection::Wording, std::size_t> distinct;
  // A few wordings take turns, and these spare most of the look-ups.
  std::array<std::pair<const Rejection::Wording, std::size_t>*, 16> recent{};
  for (const Rejection& rejection : rejections) {
    const Rejection::Wording wording = rejection.wording();
    auto*& entry = recent[(std::uint64_t{5} * rejection.filter +
                           8 * static_cast<std::uint64_t>(rejection.verdict.code) + rejection.verdict.detail) %
                          recent.size()];
    if (entry == nullptr || entry->first != wording) entry = &*distinct.try_emplace(wording).first;
    ++entry->second;
  }
  for (const auto& [wording, nodes] : distinct) {
    const auto& [filter, verdict] = wording;
    for (const std::string& reason : cycle.filters[filter].filter->reasons(verdict)) add(reason, nodes);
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

std::string lateRejectionMessage(const Status& status) {
  Histogram histogram;
  for (const std::string& reason : status.reasons) histogram.add(reason, 1);
  return histogram.message(1);
}

Status narrowedOutStatus(const Failure& failure) {
  return {Code::UnschedulableAndUnresolvable,
          concat("node(s) didn't satisfy plugin(s) [", join(failure.narrowedBy, " "), ']')};
}

}  // namespace ksched
