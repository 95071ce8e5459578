#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "live/process.h"

namespace ksched::live {

struct Reply {
  bool succeeded = false;
  std::string body;
  std::string cause;   // what kubectl printed, on one line
  std::string reason;  // the server's, such as Forbidden or NotFound; empty if it gave none
};

// Reads from the API server through kubectl, which knows every kubeconfig and auth plugin.
class Kubectl {
 public:
  // `flags` are kubectl's own, such as --context=prod.
  explicit Kubectl(std::vector<std::string> flags) : flags_(std::move(flags)) {}

  // Thread-safe. Throws InputError if kubectl cannot be run.
  Reply get(const std::string& path, Terminal terminal = Terminal::Withheld) const;

 private:
  std::vector<std::string> flags_;
};

// For a segment or a query value of a URL.
std::string percentEncoded(std::string_view text);

}  // namespace ksched::live
