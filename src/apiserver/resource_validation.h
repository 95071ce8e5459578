#pragma once

#include <string>

#include "apiserver/validation.h"

namespace ksched::apiserver {

// Each adds what the API server has against the requests and limits: of the container at `path`, or of the whole pod.
void validateContainerResources(const api::Container& container, const std::string& path, Faults& out);
void validatePodResources(const api::PodSpec& spec, const release::Release& release, Faults& out);

}  // namespace ksched::apiserver
