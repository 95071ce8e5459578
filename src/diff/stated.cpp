#include "diff/stated.h"

#include <algorithm>

#include "diff/outcome_shape.h"

namespace ksched::diff {
namespace {

using doc::Tree;

bool statesWithin(const Tree& value, const Shape& shape, View view, const std::function<bool(const Shape&)>& wanted) {
  if (!shape.in(view)) return false;
  if (const Tree* options = oneOfIn(value)) {
    return std::any_of(options->begin(), options->end(),
                       [&](const Tree& option) { return statesWithin(option, shape, view, wanted); });
  }
  const bool demands = !shape.hasMembers() || shape.form == Form::WholeMap || value.empty() || shape.needsDetail;
  if (demands && wanted(shape)) return true;
  return shape.hasMembers() && std::any_of(value.begin(), value.end(), [&](const Tree& member) {
           return statesWithin(member, *shape.memberFor(member), view, wanted);
         });
}

}  // namespace

bool states(const Tree& outcome, View view, const std::function<bool(const Shape&)>& wanted) {
  return std::any_of(outcome.begin(), outcome.end(), [&](const Tree& section) {
    return !section.empty() && statesWithin(section, *outcomeShape().member(section.key()), view, wanted);
  });
}

bool statesAnything(const Tree& outcome, View view) {
  return states(outcome, view, [](const Shape& shape) { return shape.form != Form::Entries; });
}

}  // namespace ksched::diff
