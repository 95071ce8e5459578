#pragma once

#include <string>
#include <string_view>

#include "doc/writer.h"

// A command that is pasted must reach the cluster that was read. Analysis makes plain `kubectl ...` lines, and they get
// the flags that chose that cluster here, on their way out.
namespace ksched {

// Puts `flags`, which are shell words, after each `kubectl` that starts a command in the line.
std::string withKubectlFlags(std::string_view shellLine, std::string_view flags);

// Passes a document on, and does the same to each string in a member named `commands` or `inspect`.
class KubectlFlagsWriter final : public doc::Writer {
 public:
  // Both must outlive this.
  KubectlFlagsWriter(doc::Writer& out, std::string_view flags) : out_(out), flags_(flags) {}

  doc::Writer& key(std::string_view name) override;
  void scalar(doc::Type type, std::string_view text) override;
  void begin(doc::Type container) override { out_.begin(container); }
  void end(doc::Type container) override;

 private:
  doc::Writer& out_;
  std::string_view flags_;
  bool inCommands_ = false;
};

}  // namespace ksched
