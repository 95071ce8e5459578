#pragma once

#include <memory>

#include "api/object.h"
#include "doc/tree.h"

namespace ksched::load {

// The output of `aws ec2 describe-instance-types`, as an api::InstanceTypes.
std::shared_ptr<api::Object> readEc2Types(const doc::Tree& document);

}  // namespace ksched::load
