#pragma once

#include <string>

#include "outcome/pod_outcome.h"

namespace ksched::render {

// "Node n2: taint node.kubernetes.io/not-ready removed". The change has at least one object.
std::string changeInWords(const outcome::ObjectChange& change);

}  // namespace ksched::render
