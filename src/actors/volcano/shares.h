#pragma once

#include "actors/volcano/amounts.h"
#include "actors/volcano/session.h"

// The plugins proportion, capacity and overcommit.
namespace ksched::volcano {

// Fills in each queue's ceiling and what it deserves and has promised.
void divideShares(Session& session);

bool queueGoesFirst(const Session& session, const Queue& a, const Queue& b);
bool isOverused(const Session& session, const Queue& queue);

// Whether the member's queue may hold it too. If not, its group notes why.
bool queueAllows(const Session& session, const Member& member);

// What overcommit takes a group to have been promised.
Amounts promisedTo(const Group& group);

// The action enqueue.
void enqueue(Session& session);

}  // namespace ksched::volcano
