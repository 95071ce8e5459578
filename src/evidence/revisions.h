#pragma once

#include <cstdint>

#include "cluster/cluster.h"

namespace ksched {

// How the template of one replica of a Deployment stands to that of another.
enum class Revision : std::uint8_t {
  Unrelated,  // the same template, or not the same Deployment
  Older,
  Newer,
  Unordered,  // another template, and the snapshot does not say which came first
};

// That of `other`, seen from `pod`.
Revision revisionOf(const Cluster& cluster, const api::Pod& other, const api::Pod& pod);

// "the old revision", "a newer revision" or "another revision".
const char* revisionPhrase(Revision revision);

}  // namespace ksched
