#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"

namespace ksched::controllers {

// `count` ready and empty nodes named LIKE-new-1 and so on, with their CSINodes, ResourceSlices and DaemonSet pods.
std::vector<api::ObjectPtr> cloneNode(const std::vector<api::ObjectPtr>& objects, Symbol like, std::int64_t count);

}  // namespace ksched::controllers
