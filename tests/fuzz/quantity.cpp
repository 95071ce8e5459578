#include "api/quantity.h"

#include "base/text.h"
#include "fuzz/fuzz.h"

// The canonical form reads back as the same amount, and arithmetic on any amount is defined.
void ksched::fuzz::checkInput(std::string_view input) {
  const std::optional<api::Quantity> amount = api::Quantity::parse(input);
  if (!amount) return;
  const std::string canonical = toString(*amount);
  require(api::Quantity::parse(canonical) == amount, concat(canonical, " reads back as another amount"));
  require((*amount + -*amount).isZero(), "an amount and its negative do not cancel");
  for (const api::Quantity& made : {*amount + *amount, *amount * amount->value(), *amount * amount->milliValue()}) {
    require(api::Quantity::parse(toString(made)).has_value(), concat(toString(made), " cannot be read back"));
  }
}
