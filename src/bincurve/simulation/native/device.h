// The design as a bench sees it: ports by name, and one clock cycle at a time.
// The arguments of the program are the path for waves, then NAME FIRST_WORD WORDS for each port.
#pragma once

#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "model.h"

using Words = std::vector<uint32_t>;

struct Port {
  size_t first = 0, words = 0;
};

// The design broke a rule of its ports.
struct Problem {
  std::string text;
};

// The bench has chosen this cycle for a reset.
struct Interrupted {};

class Device {
 public:
  Words inputs = Words(model::request_words);
  Words outputs = Words(model::response_words);  // as they stood just before the last rising edge
  std::mt19937 random{1};

  Device(int argc, char **argv) {
    for (int i = 2; i + 2 < argc; i += 3)
      ports_[argv[i]] = {std::stoul(argv[i + 1]), std::stoul(argv[i + 2])};
    model::open(argv[1]);
  }

  // A port that the design lacks has no words.
  Port port(const std::string &name) { return ports_[name]; }

  void set(Port input, uint32_t value) { std::fill_n(&inputs[input.first], input.words, value); }

  uint32_t get(Port output) const { return outputs[output.first]; }

  bool is_zero(Port output) const {
    const uint32_t *words = &outputs[output.first];
    return std::all_of(words, words + output.words, [](uint32_t word) { return word == 0; });
  }

  void scramble_inputs() { std::generate(inputs.begin(), inputs.end(), std::ref(random)); }

  void cycle() {
    // A sign of life, for the caller's watchdog.
    if (++cycles_ % 1024 == 0) std::cout << std::endl;
    model::evaluate(false, inputs.data(), outputs.data());
    model::evaluate(true, inputs.data(), after_edge_.data());
  }

  // On a line of its own, whatever the RTL has printed.
  static void answer(const std::string &text) {
    model::flush_waves();
    std::cout << "\n@" << text << std::endl;
  }

 private:
  std::map<std::string, Port> ports_;
  Words after_edge_ = Words(model::response_words);
  uint64_t cycles_ = 0;
};
