// model.h for a netlist of plain gates, flip-flops and RAMs, which it interprets. It counts how often
// each net changes from one cycle to the next, so it sees no glitch.
//
// The path names the netlist, which simulation/gate_level.py writes. Each answer of the bench leaves
// PATH.counts: the cycles since the last answer, and then each net's changes, as 32-bit numbers.
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "model.h"

const size_t model::request_words = REQUEST_WORDS, model::response_words = RESPONSE_WORDS;

namespace {

using Nets = std::vector<uint32_t>;

// Its output is bit (a + 2b) of the table. With READ_PORT for a table, it runs the read port `a`.
struct Gate { uint32_t table, a, b, output; };
const uint32_t READ_PORT = 16;

// It takes d at a rising edge of the clock while `enable` is high. `forced` acts at once.
struct FlipFlop { uint32_t d, q, enable, forced, forced_value; };
struct Ram { uint32_t first_address, words, width; std::vector<uint8_t> bits; };
struct RamPort { uint32_t ram; Nets address, data, enables; };

std::string path;
std::vector<uint8_t> values, last_cycle;
std::vector<uint32_t> counts;
std::vector<Gate> gates;
std::vector<FlipFlop> flip_flops;
std::vector<Ram> rams;
std::vector<RamPort> read_ports, write_ports;
Nets request_nets, response_nets;

std::istream &operator>>(std::istream &in, Gate &g) { return in >> g.table >> g.a >> g.b >> g.output; }

std::istream &operator>>(std::istream &in, FlipFlop &f) {
  return in >> f.d >> f.q >> f.enable >> f.forced >> f.forced_value;
}

std::istream &operator>>(std::istream &in, Ram &ram) {
  in >> ram.first_address >> ram.words >> ram.width;
  ram.bits.resize(size_t{ram.words} * ram.width);
  return in;
}

template <typename Item>
std::istream &operator>>(std::istream &in, std::vector<Item> &items);

std::istream &operator>>(std::istream &in, RamPort &port) {
  return in >> port.ram >> port.address >> port.data >> port.enables;
}

template <typename Item>
std::istream &operator>>(std::istream &in, std::vector<Item> &items) {
  size_t count = 0;
  in >> count;
  items.resize(count);
  for (Item &item : items) in >> item;
  return in;
}

// Null if the address is outside the RAM.
uint8_t *addressed_word(const RamPort &port) {
  Ram &ram = rams[port.ram];
  uint32_t address = 0;
  for (size_t bit = 0; bit < port.address.size(); bit++) address |= values[port.address[bit]] << bit;
  address -= ram.first_address;
  return address < ram.words ? &ram.bits[size_t{address} * ram.width] : nullptr;
}

void read(const RamPort &port) {
  const uint8_t *word = addressed_word(port);
  for (size_t bit = 0; bit < port.data.size(); bit++) values[port.data[bit]] = word ? word[bit] : 0;
}

void settle() {
  uint8_t *net = values.data();
  for (const Gate &gate : gates) {
    if (gate.table == READ_PORT) read(read_ports[gate.a]);
    else net[gate.output] = gate.table >> (net[gate.a] + 2 * net[gate.b]) & 1;
  }
  bool was_forced = false;
  for (const FlipFlop &flip_flop : flip_flops) {
    if (!net[flip_flop.forced] || net[flip_flop.q] == net[flip_flop.forced_value]) continue;
    net[flip_flop.q] = net[flip_flop.forced_value];
    was_forced = true;
  }
  if (was_forced) settle();
}

void rising_edge() {
  counts[0]++;
  for (size_t net = 0; net < values.size(); net++) counts[1 + net] += values[net] ^ last_cycle[net];
  last_cycle = values;
  for (const RamPort &port : write_ports) {
    uint8_t *word = addressed_word(port);
    for (size_t bit = 0; word && bit < port.data.size(); bit++)
      if (values[port.enables[bit]]) word[bit] = values[port.data[bit]];
  }
  for (const FlipFlop &flip_flop : flip_flops)
    if (last_cycle[flip_flop.enable] && !last_cycle[flip_flop.forced]) values[flip_flop.q] = last_cycle[flip_flop.d];
}

}  // namespace

void model::open(const char *netlist_path) {
  std::ifstream in(path = netlist_path);
  size_t nets = 0;
  in >> nets >> request_nets >> response_nets >> gates >> flip_flops >> rams >> read_ports >> write_ports;
  if (!in) std::exit(1);
  values.resize(nets);
  values[1] = 1;
  last_cycle = values;
  counts.resize(1 + nets);
}

// The outputs are those before the edge, which is all that a bench samples.
void model::evaluate(bool clock, const uint32_t *request, uint32_t *response) {
  if (clock) return rising_edge();
  for (size_t bit = 0; bit < request_nets.size(); bit++)
    if (request_nets[bit]) values[request_nets[bit]] = request[bit / 32] >> bit % 32 & 1;
  settle();
  for (size_t word = 0; word < response_words; word++) response[word] = 0;
  for (size_t bit = 0; bit < response_nets.size(); bit++)
    response[bit / 32] |= uint32_t{values[response_nets[bit]]} << bit % 32;
}

void model::flush_waves() {
  std::ofstream(path + ".counts", std::ios::binary).write((char *)counts.data(), 4 * counts.size());
  counts.assign(counts.size(), 0);
}
