#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api/object.h"
#include "live/proxy.h"

namespace ksched::live {

// What an API server says of itself.
class Server {
 public:
  // `proxy` must outlive this. Throws InputError if the server cannot be reached.
  explicit Server(const Proxy& proxy);

  const Proxy& proxy() const { return proxy_; }
  // The release that it behaves as.
  const std::string& version() const { return version_; }
  // Where the kind may be served, such as /apis/apps/v1: the version that we write comes first. Empty if the server
  // lacks its group.
  std::vector<std::string> rootsOf(const api::Kind& kind) const;
  // Whether the server says that it has no such kind there. It costs a request.
  bool lacks(const std::string& root, const api::Kind& kind) const;

 private:
  const Proxy& proxy_;
  std::string version_;
  std::map<std::string, std::vector<std::string>, std::less<>> groupVersions_;
};

}  // namespace ksched::live
