// How each state is named, coloured and explained. A busy unit has the full colour of its kind. A
// stall is pale, and where it can, in the colour of what it waits for.

/** @typedef {{name: string, color: string, explanation: string, isStall: boolean}} Look */

/** As two hexadecimal digits after a colour. */
const STALL_OPACITY = "60";

/**
 * @param {string} name
 * @param {string} color
 * @param {string} explanation
 * @return {Look}
 */
function solidLook(name, color, explanation) {
  return {name, color, explanation, isStall: false};
}

/**
 * By the statistics' kinds of unit.
 * @type {Record<string, Look>}
 */
const BUSY_LOOKS = {
  mac: solidLook(
      "MAC array", RESOURCES.mac_array.color,
      "A tile's array of multiply-accumulate cells, for convolutions and matrix products."),
  vector: solidLook(
      "vector unit", RESOURCES.vector.color,
      "A tile's lanes, for elementwise work, pooling and reductions."),
  dma: solidLook(
      "DMA", RESOURCES.interconnect.color,
      "A tile's channels, which move data into and out of its SRAM."),
  command_processor: solidLook(
      "command processor", RESOURCES.command_processor.color,
      "It fetches the program, and puts each command into the queue of its unit."),
  dram: solidLook("DRAM", RESOURCES.dram.color, "The external memory that all tiles share."),
  l2: solidLook("L2", RESOURCES.l2.color, "The memory on the chip that all tiles share."),
  flash: solidLook(
      "flash", RESOURCES.flash.color, "A second external memory, for constants and commands."),
};

/**
 * By the statistics' causes of a stall: a colour and an explanation.
 * @type {Record<string, [string, string]>}
 */
const STALL_CAUSES = {
  wait_dma: [RESOURCES.interconnect.color, "The unit waits for a DMA channel's transfer."],
  wait_mac: [RESOURCES.mac_array.color, "The unit waits for a MAC array's command."],
  wait_vector: [RESOURCES.vector.color, "The unit waits for a vector unit's command."],
  sram_conflict: [RESOURCES.sram.color, "The SRAM's banks have not served the unit's accesses."],
  output_stage: ["#e02fd0", "The array's sums leave more slowly than it makes them."],
  dram: [RESOURCES.dram.color, "The channel's bursts are queued for the DRAM, or on their way."],
  l2: [RESOURCES.l2.color, "The channel's bursts are queued for the L2, or on their way."],
  flash: [RESOURCES.flash.color, "The channel's bursts are queued for the flash, or on their way."],
  interconnect: ["#8a4b2a", "The channel's bursts are on their way between tiles."],
  decode: ["#7ac70c", "Compressed weights take longer to decode than to read."],
  drain: ["#e8cc00", "The unit's last command is still in the pipeline."],
  launch: ["#ff5a1f", "The command processor has not been started."],
  fetch: [RESOURCES.command_processor.color, "The processor's next command has not arrived."],
  queue_full: ["#b09a78", "The queue for the processor's next command is full."],
  barrier: ["#3a3ae0", "The processor is at a branch or a repeat, and the queues are draining."],
};

/** @type {Record<string, Look>} */
const STALL_LOOKS = {};
for (const [name, [color, explanation]] of Object.entries(STALL_CAUSES)) {
  STALL_LOOKS[name] = {name, color: color + STALL_OPACITY, explanation, isStall: true};
}

/** @type {Record<string, Look>} */
const RESOURCE_LOOKS = {};
for (const [name, {phrase, color, explanation}] of Object.entries(RESOURCES)) {
  RESOURCE_LOOKS[name] = solidLook(phrase, color, explanation);
}

/** In the order in which they are stacked. */
const LOOKS = [BUSY_LOOKS, STALL_LOOKS, RESOURCE_LOOKS].flatMap((looks) => Object.values(looks));
