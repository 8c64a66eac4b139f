// A requester for each bus, which holds the top to that bus's rules.
#pragma once

#include <memory>

#include "device.h"

constexpr uint64_t LONGEST_ACCESS = 64;  // cycles
constexpr uint32_t ID_ADDRESS = 0, ID_VALUE = 0x42435256;

struct Access {
  bool write;
  uint32_t address, data, strobes;
};

struct Outcome {
  bool refused = false;
  uint32_t data = 0;
};

class Requester {
 public:
  bool prompt = false;
  uint64_t elapsed = 0, reset_at = 0;

  Requester(Device &top, std::string prefix) : top_(top), prefix_(prefix) {}
  virtual ~Requester() = default;
  virtual Outcome transfer(const Access &access) = 0;

  bool irq() { return top_.get(irq_); }

  void idle_cycle() {
    rest();
    cycle();
    if (responds()) throw Problem{"a response came without a request"};
  }

  void reset() {
    rest();
    top_.set(reset_, 1);
    top_.cycle();
  }

 protected:
  // Lowers the lines that begin a request. The others carry noise, as on a shared bus.
  virtual void withdraw() = 0;
  virtual bool responds() = 0;

  void rest() {
    top_.scramble_inputs();
    top_.set(reset_, 0);
    withdraw();
  }

  void cycle() {
    if (++elapsed == reset_at) throw Interrupted{};
    top_.cycle();
  }

  void transfer_cycle() {
    if (elapsed > LONGEST_ACCESS) throw Problem{"the access was never answered"};
    cycle();
  }

  uint32_t delay() { return prompt ? 0 : top_.random() % 4; }
  void set(const char *name, uint32_t value) { top_.set(top_.port(prefix_ + name), value); }
  uint32_t get(const char *name) { return top_.get(top_.port(prefix_ + name)); }

  Device &top_;

 private:
  const std::string prefix_;
  const Port reset_ = top_.port("rst_i"), irq_ = top_.port("irq_o");
};

class Apb : public Requester {
 public:
  explicit Apb(Device &top) : Requester(top, "s_apb_") {}

  Outcome transfer(const Access &access) override {
    for (uint32_t n = delay(); n > 0; n--) idle_cycle();
    rest();
    set("psel", 1), set("penable", 0), set("pwrite", access.write), set("paddr", access.address);
    set("pstrb", access.write ? access.strobes : 0);
    if (access.write) set("pwdata", access.data);
    cycle();
    set("penable", 1);
    do transfer_cycle();
    while (!get("pready"));
    return {get("pslverr") != 0, get("prdata")};
  }

 private:
  // PENABLE is shared, so it may be high for another completer.
  void withdraw() override { set("psel", 0); }
  bool responds() override { return get("pslverr"); }
};

class Wishbone : public Requester {
 public:
  explicit Wishbone(Device &top) : Requester(top, "wb_") {}

  Outcome transfer(const Access &access) override {
    for (uint32_t n = delay(); n > 0; n--) idle_cycle();
    rest();
    set("cyc_i", 1), set("stb_i", 1), set("we_i", access.write), set("adr_i", access.address);
    set("sel_i", access.write ? access.strobes : 15);
    if (access.write) set("dat_i", access.data);
    do transfer_cycle();
    while (!responds());
    if (get("ack_o") && get("err_o")) throw Problem{"ACK and ERR are both high"};
    return {get("err_o") != 0, get("dat_o")};
  }

 private:
  void withdraw() override { set(top_.random() % 2 ? "cyc_i" : "stb_i", 0); }
  bool responds() override { return get("ack_o") || get("err_o"); }
};

class Axi4Lite : public Requester {
 public:
  explicit Axi4Lite(Device &top) : Requester(top, "s_axi_") {}

  // Now and then a read of ID runs beside a write, since the two channels are independent.
  Outcome transfer(const Access &access) override {
    const bool beside = access.write && delay() == 3;
    const uint32_t protection = top_.random() % 8;
    Channel aw{access.write, delay()}, w{access.write, delay()};
    Channel ar{!access.write || beside, delay()};
    Response b{access.write, delay()}, r{ar.pending, delay()};
    while (b.pending || r.pending) {
      rest();
      if (offer(aw, "awvalid")) set("awaddr", access.address), set("awprot", protection);
      if (offer(w, "wvalid")) set("wdata", access.data), set("wstrb", access.strobes);
      if (offer(ar, "arvalid"))
        set("araddr", beside ? ID_ADDRESS : access.address), set("arprot", protection);
      set("bready", b.stall == 0), set("rready", r.stall == 0);
      transfer_cycle();
      receive(b, !aw.pending && !w.pending, get("bvalid"), get("bresp"), 0);
      receive(r, !ar.pending, get("rvalid"), get("rresp"), get("rdata"));
      advance(aw, "awready"), advance(w, "wready"), advance(ar, "arready");
    }
    if (beside && (r.code != OKAY || r.data != ID_VALUE))
      throw Problem{"a read of ID beside this write went wrong"};
    return access.write ? Outcome{b.code != OKAY, 0} : Outcome{r.code != OKAY, r.data};
  }

 private:
  static constexpr uint32_t OKAY = 0, SLVERR = 2;

  struct Channel {
    bool pending;
    uint32_t wait;  // cycles before VALID rises
  };

  struct Response {
    bool pending;
    uint32_t stall;  // cycles for which VALID is left waiting
    bool seen = false;
    uint32_t code = 0, data = 0;
  };

  bool offer(const Channel &channel, const char *valid) {
    const bool offered = channel.pending && channel.wait == 0;
    set(valid, offered);
    return offered;
  }

  void advance(Channel &channel, const char *ready) {
    if (channel.wait > 0) channel.wait--;
    else if (get(ready)) channel.pending = false;
  }

  void receive(Response &response, bool requested, bool valid, uint32_t code, uint32_t data) {
    if (valid && !(response.pending && requested))
      throw Problem{"a response came without a request"};
    if (response.pending && response.seen &&
        !(valid && code == response.code && data == response.data))
      throw Problem{"a response changed before it was taken"};
    if (!valid) return;
    if (code != OKAY && code != SLVERR) throw Problem{"the response is neither OKAY nor SLVERR"};
    response.seen = true, response.code = code, response.data = data;
    if (response.stall == 0) response.pending = false;
    else response.stall--;
  }

  void withdraw() override { set("awvalid", 0), set("wvalid", 0), set("arvalid", 0); }
  bool responds() override { return get("bvalid") || get("rvalid"); }
};

// For the bus that the top has, after a reset.
inline std::unique_ptr<Requester> requester_for(Device &top) {
  std::unique_ptr<Requester> bus;
  if (top.port("s_apb_psel").words) bus = std::make_unique<Apb>(top);
  else if (top.port("wb_cyc_i").words) bus = std::make_unique<Wishbone>(top);
  else bus = std::make_unique<Axi4Lite>(top);
  bus->reset();
  return bus;
}
