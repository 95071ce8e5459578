#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "base/input_error.h"
#include "doc/writer.h"
#include "page/page.h"

namespace ksched::outcome {

// What --fail-on needs to know of one entry.
struct Finding {
  api::NamespacedName key;
  std::string_view noun;  // "vpod"
  std::string result;
  std::string message;
  bool fails = false;  // as an unschedulable pod does
  bool partial = false;
  bool isOld = false;  // it was so before any manifest or what-if
  Origin origin;
};

// Whether -n and -l choose the object.
using Selects = std::function<bool(const api::ObjectMeta&)>;

// What one actor adds to an Outcome. diff/outcome_shape.cpp lists the fields that it writes.
class Section {
 public:
  virtual ~Section() = default;
  // Members of the open Outcome.
  virtual void write(doc::Writer& out) const = 0;
  virtual void print(Page& page, bool wide) const = 0;
  virtual void keep(const Selects& selects) = 0;
  virtual std::vector<Finding> findings() const = 0;
};

}  // namespace ksched::outcome
