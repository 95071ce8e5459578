#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api/object.h"
#include "live/kubectl.h"

namespace ksched::live {

// What an API server says of itself.
class Server {
 public:
  // Throws InputError if it cannot be reached.
  explicit Server(const Kubectl& kubectl);

  const std::string& version() const { return version_; }
  // Where the kind may be served, such as /apis/apps/v1: the version that we write comes first. Empty if the server
  // lacks its group.
  std::vector<std::string> rootsOf(const api::Kind& kind) const;

 private:
  std::string version_;
  std::map<std::string, std::vector<std::string>, std::less<>> groupVersions_;
};

}  // namespace ksched::live
