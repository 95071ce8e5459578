#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

#include "actors/volcano/session.h"
#include "actors/volcano/shares.h"

namespace ksched::volcano {

// The groups that wait for a turn, queue by queue. Only the group whose turn it is may change its place.
class Lines {
 public:
  explicit Lines(const Session& session) : session_(session) {}

  void add(Group& group) { lines_.try_emplace(group.queue, ByOrder{&session_}).first->second.insert(&group); }

  // The first group of the first queue; null once there is none. An overused queue can lose all its turns.
  Group* next(bool skipsOverused) {
    std::erase_if(lines_, [&](const auto& line) { return line.second.empty(); });
    const auto first = std::ranges::min_element(
        lines_, [&](const auto& a, const auto& b) { return queueGoesFirst(session_, *a.first, *b.first); });
    if (first == lines_.end()) return nullptr;
    if (!skipsOverused || !isOverused(session_, *first->first))
      return first->second.extract(first->second.begin()).value();
    for (Group* group : first->second) {
      const auto waiting = std::ranges::find(group->members, State::Pending, &Member::state);
      if (waiting != group->members.end()) queueAllows(session_, *waiting);
    }
    lines_.erase(first);
    return next(true);
  }

 private:
  struct ByOrder {
    const Session* session;
    bool operator()(const Group* a, const Group* b) const { return session->goesFirst(*a, *b); }
  };

  const Session& session_;
  std::unordered_map<const Queue*, std::multiset<Group*, ByOrder>> lines_;
};

}  // namespace ksched::volcano
