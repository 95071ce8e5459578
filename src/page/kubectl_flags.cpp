#include "page/kubectl_flags.h"

#include "base/text.h"

namespace ksched {

// A user's text is in single quotes wherever it holds more than a plain word (shellWord), so it is never taken for
// ours.
std::string withKubectlFlags(std::string_view shellLine, std::string_view flags) {
  constexpr std::string_view kProgram = "kubectl ";
  constexpr std::string_view kBeforeCommand = "|&;({\n";
  if (flags.empty()) return std::string(shellLine);
  std::string out;
  bool startsCommand = true;
  bool quoted = false;
  for (std::size_t at = 0; at < shellLine.size(); ++at) {
    const char letter = shellLine[at];
    if (startsCommand && shellLine.substr(at).starts_with(kProgram)) {
      out += concat(kProgram, flags, ' ');
      at += kProgram.size() - 1;
      startsCommand = false;
      continue;
    }
    out += letter;
    if (letter == '\'') quoted = !quoted;
    if (!quoted && letter == '\\' && at + 1 < shellLine.size()) out += shellLine[++at];
    if (letter != ' ') startsCommand = !quoted && kBeforeCommand.find(letter) != std::string_view::npos;
  }
  return out;
}

doc::Writer& KubectlFlagsWriter::key(std::string_view name) {
  inCommands_ = name == "commands" || name == "inspect";
  out_.key(name);
  return *this;
}

void KubectlFlagsWriter::scalar(doc::Type type, std::string_view text) {
  if (inCommands_) return out_.scalar(type, withKubectlFlags(text, flags_));
  out_.scalar(type, text);
}

void KubectlFlagsWriter::end(doc::Type container) {
  inCommands_ = false;
  out_.end(container);
}

}  // namespace ksched
