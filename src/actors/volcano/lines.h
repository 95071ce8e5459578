#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "actors/volcano/session.h"
#include "actors/volcano/shares.h"

namespace ksched::volcano {

// The groups that wait for a turn, queue by queue. Only the group whose turn it is may change its place.
class Lines {
 public:
  explicit Lines(const Session& session) : session_(session) {}

  void add(Group& group) {
    Line& line = lines_.try_emplace(group.queue, Line{Groups(ByOrder{&session_})}).first->second;
    if (line.groups.empty()) order_[line.rank = rankOf(session_, *group.queue)] = group.queue;
    line.groups.insert(&group);
  }

  // The first group of the first queue; null once there is none. An overused queue can lose all its turns.
  Group* next(bool skipsOverused) {
    rankAnew();
    for (; !order_.empty(); order_.erase(order_.begin())) {
      const Queue& queue = *order_.begin()->second;
      Groups& groups = lines_.at(&queue).groups;
      if (!skipsOverused || !isOverused(session_, queue)) {
        if (groups.size() == 1) order_.erase(order_.begin());
        return groups.extract(groups.begin()).value();
      }
      for (Group* group : groups) {
        const auto waiting = std::ranges::find(group->members, State::Pending, &Member::state);
        if (waiting != group->members.end()) queueAllows(session_, *waiting);
      }
      groups.clear();
    }
    return nullptr;
  }

 private:
  struct ByOrder {
    const Session* session;
    bool operator()(const Group* a, const Group* b) const { return session->goesFirst(*a, *b); }
  };

  using Groups = std::multiset<Group*, ByOrder>;
  struct Line {
    Groups groups;
    QueueRank rank;
  };

  void rankAnew() {
    for (; changesSeen_ < session_.changedQueues.size(); ++changesSeen_) {
      const auto found = lines_.find(session_.changedQueues[changesSeen_]);
      if (found == lines_.end() || found->second.groups.empty()) continue;
      order_.erase(found->second.rank);
      order_[found->second.rank = rankOf(session_, *found->first)] = found->first;
    }
  }

  const Session& session_;
  std::unordered_map<const Queue*, Line> lines_;
  std::map<QueueRank, const Queue*> order_;  // of the lines that have groups
  std::size_t changesSeen_ = 0;
};

}  // namespace ksched::volcano
