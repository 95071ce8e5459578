#pragma once

#include <functional>
#include <string>

#include "doc/text_writer.h"
#include "doc/writer.h"

namespace ksched::doc {

// Some items of a `kind: List`. The parts of one list can be written side by side, and joined in order.
struct ListPart {
  bool opens = false;  // such a part has at least one item
  bool closes = false;
  std::size_t size = 0;
  std::function<void(Writer&, std::size_t item)> writeItem;
};

// JSON has an item on each line.
std::string toString(const ListPart& part, Format format);

}  // namespace ksched::doc
