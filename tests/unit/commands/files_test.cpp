#include "commands/steps/files.h"

#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <iterator>

namespace ksched::commands {
namespace {

TEST(FilesDeathTest, CtrlCDuringAWriteKeepsTheOldFileAndLeavesNoOther) {
  const std::filesystem::path folder = testing::TempDir() + "kschedctl-interrupted-" + std::to_string(getpid());
  const std::string path = folder / "saved";
  writeFile(path, "old");
  const auto interrupted = [&] {
    std::signal(SIGINT, SIG_DFL);
    streamFile(path, [](const doc::Sink& sink) {
      sink("half");
      std::raise(SIGINT);
      sink(" of the new");
    });
  };
  // The write ends by an exception, which something must catch for the stack to unwind.
  EXPECT_EXIT(EXPECT_ANY_THROW(interrupted()), testing::KilledBySignal(SIGINT), "");
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace ksched::commands
