#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "live/kubectl.h"

namespace ksched::live {

// The HTTP statuses that we tell apart. It holds any other too.
enum class Status : int { NoAnswer = 0, Ok = 200, Unauthorized = 401, Forbidden = 403, NotFound = 404, Expired = 410 };

struct Reply {
  Status status = Status::NoAnswer;
  std::string body;
  std::string cause;  // of a failure, on one line

  bool succeeded() const { return status == Status::Ok; }
};

// One `kubectl proxy`, so the user logs in once. It passes only GET, and listens only on a private Unix socket.
class Proxy {
 public:
  // Throws InputError if it does not start.
  explicit Proxy(Kubectl kubectl);
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;
  ~Proxy();

  // Thread-safe. `target` is a path and a query, both encoded.
  Reply get(const std::string& target) const;

 private:
  Kubectl kubectl_;
  std::unique_ptr<Child> child_;
  void (*onBrokenPipe_)(int) = nullptr;
};

// For a segment or a query value of a URL.
std::string percentEncoded(std::string_view text);

}  // namespace ksched::live
