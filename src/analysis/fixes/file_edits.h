#pragma once

#include <string>
#include <vector>

#include "api/object.h"
#include "evidence/patch.h"

namespace ksched::analysis {

// "set spec.replicas to 3".
std::string inWords(const Op& op);

// One line for each Op: "app.yaml:12: in Deployment shop/web, set spec.replicas to 3".
std::vector<std::string> fileEdits(const api::Object& manifest, const Ops& ops);

}  // namespace ksched::analysis
