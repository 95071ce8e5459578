#include "base/text.h"
#include "base/time.h"
#include "fuzz/fuzz.h"

// A duration or a time reads back from what we print.
void ksched::fuzz::checkInput(std::string_view input) {
  if (const std::optional<Duration> duration = parseDuration(input)) {
    require(parseDuration(toString(*duration)) == duration, concat(toString(*duration), " reads back as another"));
  }
  if (const std::optional<Time> time = parseTime(input)) {
    require(parseTime(toString(*time)) == time, concat(toString(*time), " reads back as another"));
  }
}
