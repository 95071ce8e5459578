#pragma once

#include <utility>
#include <vector>

#include "api/pod.h"

namespace ksched::apiserver {

// Calls change(container) on the init containers and the containers, which stay shared if none changes.
template <class Change>
void editContainers(api::PodSpec& spec, Change change) {
  for (SharedList<api::Container>* list : {&spec.initContainers, &spec.containers}) {
    std::vector<api::Container> edited = **list;
    for (api::Container& container : edited) change(container);
    if (edited != **list) *list = std::move(edited);
  }
}

}  // namespace ksched::apiserver
