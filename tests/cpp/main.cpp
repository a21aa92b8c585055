// core_tests [PART]: runs the tests in the files whose paths contain PART.
#include <iostream>
#include <string_view>

#include "check.hpp"

int main(int count, char** arguments) {
  const std::string_view part = count > 1 ? arguments[1] : "";
  int passed = 0;
  int failed = 0;
  for (const auto& [file, name, run] : pyengine::tests::cases()) {
    if (std::string_view(file).find(part) == std::string_view::npos) continue;
    try {
      run();
      ++passed;
    } catch (const std::exception& error) {
      std::cout << file << ": " << name << ": " << error.what() << '\n';
      ++failed;
    }
  }
  std::cout << passed << " passed, " << failed << " failed\n";
  return passed > 0 && failed == 0 ? 0 : 1;
}
