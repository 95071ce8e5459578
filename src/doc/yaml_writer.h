#pragma once

#include <memory>
#include <string>

#include "doc/writer.h"

namespace ksched::doc {

std::unique_ptr<Writer> makeYamlWriter(std::string& out);

}  // namespace ksched::doc
