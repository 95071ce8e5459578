#pragma once

#include <cstdint>
#include <string>

#include "framework/cycle.h"

// What a pod's request for one resource is made of.
namespace ksched::plugins {

std::int64_t requestIn(const api::ResourceList& list, Symbol resource);

// The pod's request if it had no spec.resources.
std::int64_t totalOfContainers(const api::Pod& pod, Symbol resource, const release::Release& release);

// A sentence on a total that is not simply what one container asks for; empty if it is.
std::string originOfRequest(const Cycle& cycle, Symbol resource);

}  // namespace ksched::plugins
