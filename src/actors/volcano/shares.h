#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "actors/volcano/amounts.h"
#include "actors/volcano/session.h"
#include "base/time.h"

// The plugins proportion, capacity and overcommit.
namespace ksched::volcano {

// Fills in each queue's ceiling and what it deserves and has promised.
void divideShares(Session& session);

// The lowest goes first: by priority and share, then by age and name.
using QueueRank = std::tuple<std::tuple<std::int64_t, double, bool>, Time, std::string_view>;
QueueRank rankOf(const Session& session, const Queue& queue);
inline bool queueGoesFirst(const Session& session, const Queue& a, const Queue& b) {
  return rankOf(session, a) < rankOf(session, b);
}
bool isOverused(const Session& session, const Queue& queue);

// Whether the member's queue may hold it too. If not, its group notes why.
bool queueAllows(const Session& session, const Member& member);

// What overcommit takes a group to have been promised.
Amounts promisedTo(const Group& group);

// The action enqueue.
void enqueue(Session& session);

}  // namespace ksched::volcano
