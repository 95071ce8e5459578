#include "cel/selector.h"
#include "fuzz/fuzz.h"

// Any text compiles, and answers the same each time. Whatever is neither yes nor no says why.
void ksched::fuzz::checkInput(std::string_view input) {
  api::Device device;
  device.attributes = {{Symbol("index"), std::int64_t{3}},
                       {Symbol("mig"), true},
                       {Symbol("model"), Symbol("A100 é")},
                       {Symbol("driver"), api::VersionText{Symbol("580.0.0-rc.10")}},
                       {Symbol("list"), std::monostate()}};
  device.capacity = {{Symbol("memory"), {*api::Quantity::parse("1.5Gi")}}};
  const cel::Selector selector(input);
  const cel::Answer first = selector.evaluate(Symbol("g"), device);
  const cel::Answer second = selector.evaluate(Symbol("g"), device);
  require(first.kind == second.kind && first.text == second.text, "the second answer differs");
  const bool decided = first.kind == cel::Answer::Kind::Yes || first.kind == cel::Answer::Kind::No;
  require(decided || !first.text.empty(), "no reason is given");
}
