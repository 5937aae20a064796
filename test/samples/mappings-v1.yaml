format_version: 1
layers:
  sum: {block: [1, 3], pixel_ways: 1, channel_ways: 1, order: pixels_outer, buffers: 2, multicast: true}
