#include "base/input_error.h"
#include "commands/steps/label_selector.h"
#include "fuzz/fuzz.h"

// A selector that we print reads back as one that prints alike and matches alike.
void ksched::fuzz::checkInput(std::string_view input) {
  api::LabelSelector selector;
  try {
    selector = commands::parseSelector(input, "-l");
  } catch (const InputError&) {
    return;
  }
  if (selector.empty()) return;
  const std::string printed = toString(selector);
  const api::LabelSelector again = commands::parseSelector(printed, "-l");
  require(toString(again) == printed, concat(printed, " reads back as ", toString(again)));
  const api::Labels labels{
      {Symbol("app"), Symbol("web")}, {Symbol("cores"), Symbol("8")}, {Symbol("canary"), Symbol()}};
  require(again.matches(labels) == selector.matches(labels), concat(printed, " matches otherwise once read back"));
}
