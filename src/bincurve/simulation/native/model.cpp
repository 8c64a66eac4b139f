// model.h for Verilator and for CXXRTL.
// The build defines REQUEST_WORDS and RESPONSE_WORDS, and WAVES if it should write a VCD.
#include "model.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

const size_t model::request_words = REQUEST_WORDS, model::response_words = RESPONSE_WORDS;

namespace {

std::FILE *waves_file;
uint64_t waves_time;

// Not exit(): Verilator's handlers would flush the waves again, and wait for a lock that is held.
void check_waves(bool written) {
  if (written) return;
  std::printf("\n@waves %s\n", std::strerror(errno));
  std::fflush(stdout);
  std::_Exit(1);
}

void open_waves(const char *path) { check_waves((waves_file = std::fopen(path, "wb"))); }

void write_waves(const char *text, size_t size) {
  check_waves(std::fwrite(text, 1, size, waves_file) == size);
}

}  // namespace

#ifdef USE_VERILATOR
#include "Vharness.h"
#ifdef WAVES
#include "verilated_vcd_c.h"

struct CheckedFile : VerilatedVcdFile {
  bool open(const std::string &path) override { return open_waves(path.c_str()), true; }
  void close() override {}
  ssize_t write(const char *text, ssize_t size) override { return write_waves(text, size), size; }
};

static VerilatedVcdC *vcd;
#endif

static Vharness *top;

void model::open(const char *waves_path) {
  auto *context = new VerilatedContext;
  // Registers power up with noise, so that a core cannot lean on their initial values.
  context->randReset(2);
  context->randSeed(1);
#ifdef WAVES
  context->traceEverOn(true);
#endif
  top = new Vharness(context);
#ifdef WAVES
  vcd = new VerilatedVcdC(new CheckedFile);
  top->trace(vcd, 99);
  vcd->open(waves_path);
#endif
}

void model::evaluate(bool clock, const uint32_t *request, uint32_t *response) {
  top->clock = clock;
  std::copy_n(request, request_words, top->request.data());
  top->eval();
  std::copy_n(top->response.data(), response_words, response);
#ifdef WAVES
  vcd->dump(waves_time += 5);
#endif
}

void model::flush_waves() {
#ifdef WAVES
  vcd->flush();
  check_waves(std::fflush(waves_file) == 0);
#endif
}

#else
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

// CXXRTL forces every operator inline. At these widths that takes GCC seven times as long, and
// the model runs no faster. The standard headers stand above, out of this macro's reach.
#define __always_inline__ __unused__
#include "harness.cc"
#ifdef WAVES
#include <cxxrtl/cxxrtl_vcd.h>

static cxxrtl::debug_items items;
static cxxrtl::vcd_writer vcd;
#endif
#undef __always_inline__

static cxxrtl_design::p_harness *top;

template <size_t Bits>
static const cxxrtl::value<Bits> &current(const cxxrtl::value<Bits> &port) { return port; }
template <size_t Bits>
static const cxxrtl::value<Bits> &current(const cxxrtl::wire<Bits> &port) { return port.curr; }

void model::open(const char *waves_path) {
  top = new cxxrtl_design::p_harness;
#ifdef WAVES
  open_waves(waves_path);
  top->debug_info(&items, nullptr, "harness ");
  vcd.timescale(1, "ns");
  vcd.add(items);
#endif
}

void model::evaluate(bool clock, const uint32_t *request, uint32_t *response) {
  top->p_clock.set(clock);
  std::copy_n(request, request_words, top->p_request.data);
  // CXXRTL's own step() would spin for ever on a combinational loop.
  for (int passes = 0;; passes++) {
    bool converged = top->eval();
    if (!top->commit() || converged) break;
    if (passes > 1000) {
      std::puts("the RTL has a combinational loop that does not settle");
      std::exit(1);
    }
  }
  std::copy_n(current(top->p_response).data, response_words, response);
#ifdef WAVES
  if (clock) top->step();
  vcd.sample(waves_time += 5);
  write_waves(vcd.buffer.data(), vcd.buffer.size());
  vcd.buffer.clear();
#endif
}

void model::flush_waves() {
#ifdef WAVES
  check_waves(std::fflush(waves_file) == 0);
#endif
}
#endif
