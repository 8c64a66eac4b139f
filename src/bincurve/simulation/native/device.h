// The design as a bench sees it: ports by name, and one clock cycle at a time.
// The arguments of the program are a path, then NAME FIRST_WORD WORDS for each port.
//
// The path is for waves, unless the design has ports named probe0, probe1 and so on. Then each answer
// leaves there how many bits of each probe changed in each cycle since the last, as 16-bit numbers.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <fstream>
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

  // For a bench that is a program of its own.
  Device(int argc, char **argv) : Device(std::vector<std::string>(argv + 1, argv + argc)) { shows_life_ = true; }

  explicit Device(const std::vector<std::string> &arguments) : path_(arguments[0]) {
    for (size_t i = 1; i + 2 < arguments.size(); i += 3)
      ports_[arguments[i]] = {std::stoul(arguments[i + 1]), std::stoul(arguments[i + 2])};
    if (ports_.count("rst_ni")) asynchronous_reset_ = ports_["rst_i"] = ports_["rst_ni"];
    while (ports_.count("probe" + std::to_string(probes_.size())))
      probes_.push_back(ports_["probe" + std::to_string(probes_.size())]);
    model::open(path_.c_str());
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
    if (shows_life_ && ++cycles_ % 1024 == 0) std::cout << std::endl;
    if (asynchronous_reset_.words) return cycle_with_asynchronous_reset();
    model::evaluate(false, inputs.data(), outputs.data());
    model::evaluate(true, inputs.data(), after_edge_.data());
    for (Port probe : probes_) {
      toggles_.push_back(0);
      for (size_t word = probe.first; word < probe.first + probe.words; word++)
        if (const uint32_t changed = outputs[word] ^ after_edge_[word])
          toggles_.back() += std::bitset<32>(changed).count();
    }
  }

  // On a line of its own, whatever the RTL has printed.
  void answer(const std::string &text) {
    if (!probes_.empty())
      std::ofstream(path_, std::ios::binary).write((char *)toggles_.data(), 2 * toggles_.size());
    toggles_.clear();
    model::flush_waves();
    std::cout << "\n@" << text << std::endl;
  }

 private:
  // To a bench, rst_ni looks like rst_i: a cycle of that is a pulse between two clock edges, and the
  // two cycles that the release takes.
  void cycle_with_asynchronous_reset() {
    Words pins = inputs;
    uint32_t &rst_n = pins[asynchronous_reset_.first];
    const bool resets = rst_n & 1;
    rst_n = 1;
    model::evaluate(false, pins.data(), outputs.data());
    for (int phase = 0; resets && phase < 4; phase++) {
      rst_n = phase > 0;
      model::evaluate(phase == 2, pins.data(), after_edge_.data());
      if (after_edge_ != Words(model::response_words)) {
        std::cout << "an output is not zero during the reset" << std::endl;
        std::exit(1);
      }
    }
    model::evaluate(true, pins.data(), after_edge_.data());
  }

  Port asynchronous_reset_;
  bool shows_life_ = false;
  const std::string path_;
  std::map<std::string, Port> ports_;
  std::vector<Port> probes_;
  std::vector<uint16_t> toggles_;
  Words after_edge_ = Words(model::response_words);
  uint64_t cycles_ = 0;
};
