#pragma once

#include <string>
#include <vector>

#include "base/symbol.h"

// What causes read from the names and labels that users write, and how they say them.
namespace ksched {

// The candidate that `typed` is a slip for, if any. gen-3 is none for gen-5, nor north-d for north-a: they are
// siblings.
Symbol meantBy(Symbol typed, std::vector<std::string> candidates);

// Whether the kubelet or a cloud sets the label or taint, so that users must not.
bool isSystemKey(Symbol key);

// "zone north-c", "node wk-1".
std::string placeName(Symbol key, const std::vector<Symbol>& values);

// "on the node", "in the zone".
std::string inDomain(Symbol topologyKey);

}  // namespace ksched
