// Makes one APB access for each good frame on a serial line, and answers it. datasheet.md has the format.
// A frame with a wrong checksum gets no answer, and neither does one that is not over in 2^20 cycles.
// So whatever the line has done, it waits for a new frame at most that long afterwards.
module bincurve_uart (
    input  wire         clk_i,
    input  wire         rst_i,
    input  wire         uart_rx_i,
    output logic        uart_tx_o,
    output logic        psel_o,
    output logic        penable_o,
    output logic        pwrite_o,
    output logic [11:0] paddr_o,
    output logic [31:0] pwdata_o,
    input  wire         pready_i,
    input  wire  [31:0] prdata_i,
    input  wire         pslverr_i,
    input  wire         irq_i
);
  localparam logic [2:0] IDLE = 0, MEASURE = 1, AWAIT_BYTE = 2, RECEIVE = 3, SELECT = 4, ACCESS = 5, SEND = 6;
  // CRC-32 as in Ethernet. After a whole good frame, its register holds the residue.
  localparam logic [31:0] POLYNOMIAL = 32'hedb88320, RESIDUE = 32'hdebb20e3;
  localparam logic [3:0] START_BIT = 0, STOP_BIT = 9, SECOND_STOP_BIT = 10;
  localparam logic [3:0] FIRST_CRC_BYTE = 8, LAST_BYTE = 11;
  localparam int IS_WRITE = 28, IS_ANSWER = 31;

  logic [2:0] state_q;
  logic [3:0] bit_q, byte_q;
  logic [20:0] age_q;
  logic [63:0] fields_q;  // from the right: tag, address, flags, data
  logic [31:0] crc_q;
  logic rx, tick, is_data_bit, is_crc_byte, shifts, sent_bit, fed_bit, is_answered, is_good;

  bincurve_uart_line u_line (
      .clk_i,
      .uart_rx_i,
      .measures_i(!rx && (state_q == IDLE || state_q == MEASURE)),
      .aligns_i(state_q == AWAIT_BYTE),
      .rx_o(rx),
      .tick_o(tick)
  );

  assign is_data_bit = bit_q != START_BIT && bit_q < STOP_BIT;
  assign is_crc_byte = byte_q >= FIRST_CRC_BYTE;
  assign shifts = tick && is_data_bit && (state_q == RECEIVE || state_q == SEND);
  assign sent_bit = is_crc_byte ? !crc_q[0] : fields_q[0];
  // Fed its own lowest bit, the checksum's register only shifts.
  assign fed_bit = state_q == RECEIVE ? rx : is_crc_byte ? crc_q[0] : fields_q[0];
  assign is_answered = state_q == ACCESS && pready_i;
  assign is_good = crc_q == RESIDUE && !fields_q[IS_ANSWER];

  assign psel_o = state_q == SELECT || state_q == ACCESS;
  assign penable_o = state_q == ACCESS;
  assign {pwdata_o, pwrite_o, paddr_o} = {fields_q[63:32], fields_q[IS_WRITE], fields_q[27:16]};

  always_ff @(posedge clk_i) begin
    case (state_q)
      IDLE: if (!rx) state_q <= MEASURE;
      MEASURE: if (rx) state_q <= AWAIT_BYTE;
      AWAIT_BYTE: if (!rx) state_q <= RECEIVE;
      RECEIVE:
      if (tick && bit_q == STOP_BIT) state_q <= byte_q != LAST_BYTE ? AWAIT_BYTE : is_good ? SELECT : IDLE;
      SELECT: state_q <= ACCESS;
      ACCESS: if (pready_i) state_q <= SEND;
      // The next request may follow as soon as the last stop bit has begun.
      SEND: if (tick && bit_q == STOP_BIT && byte_q == LAST_BYTE) state_q <= IDLE;
      default: state_q <= IDLE;
    endcase
    if (rst_i || (age_q[20] && state_q == AWAIT_BYTE)) state_q <= IDLE;
  end

  always_ff @(posedge clk_i) begin
    if (state_q == IDLE) age_q <= '0;
    else if (!age_q[20]) age_q <= age_q + 1'b1;

    if (state_q == IDLE || is_answered) {byte_q, bit_q} <= '0;
    else if (tick && (state_q == RECEIVE || state_q == SEND)) begin
      if (bit_q == (state_q == SEND ? SECOND_STOP_BIT : STOP_BIT)) {byte_q, bit_q} <= {byte_q + 1'b1, START_BIT};
      else bit_q <= bit_q + 1'b1;
    end

    if (state_q == IDLE || is_answered) crc_q <= '1;
    else if (shifts) crc_q <= (crc_q >> 1) ^ (crc_q[0] != fed_bit ? POLYNOMIAL : '0);

    // Written data may be a key, so it neither stays here nor goes back.
    if (state_q == IDLE) fields_q <= '0;
    else if (is_answered) fields_q[63:29] <= {pwrite_o ? 32'd0 : prdata_i, 1'b1, irq_i, pslverr_i};
    else if (shifts && !is_crc_byte) fields_q <= {fed_bit, fields_q[63:1]};

    if (rst_i || state_q != SEND) uart_tx_o <= 1'b1;
    else if (tick) uart_tx_o <= is_data_bit ? sent_bit : bit_q != START_BIT;
  end
endmodule
