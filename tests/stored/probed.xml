<?xml version="1.0" encoding="UTF-8"?>
<machine format="1" name="host" title="AMD EPYC (family 26, model 2)" figures="probed">
  <processor isa="avx512" cores="2" source="the operating system, through hwloc"/>
  <processor clock="4.03GHz" source="measured: a chain of integer adds"/>
  <core issue_width="7.68" integer_pipes="5.13" load_ports="2" store_ports="2"
      branch_miss="20.6cycles" forward="9cycles" call="8.01cycles" math="15.7cycles"
      source="measured: loops of one kind of instruction, and of mixed kinds"/>
  <core window="392" source="measured: instructions between misses that still overlap"/>
  <vector bits="512" registers="32" pipes="4" fma_pipes="2" add_pipes="2" multiply_pipes="2"
      shuffle_pipes="4" add_latency="2cycles" multiply_latency="3cycles" broadcast_operand="yes"
      source="measured: independent and chained instructions, in registers"/>
  <divider integer="5.97cycles" integer_latency="10.1cycles" float="2.49cycles"
      double="3.98cycles" double_latency="13cycles" sqrt="7.49cycles" float_vector="2.49cycles"
      double_vector="3.98cycles" remainder_vector="2.78cycles"
      source="measured: independent divisions, and chains of them"/>
  <cache name="L1" size="48KiB" ways="12" line="64B" shared_by="1"
      source="the operating system, through hwloc"/>
  <cache name="L1" usable="0.99" latency="3.99cycles" bandwidth="128B/cycle"
      store_bandwidth="63.8B/cycle" overlaps="yes" duplex="0.873" misses_in_flight="46.5"
      strided_in_flight="27.3" set_in_flight="2.11" prefetch="stream" prefetch_streams="32"
      prefetch_distance="3" software_in_flight="55.5"
      source="measured: chains of loads, and vector loads and stores"/>
  <cache name="L1" best_bandwidth="134B/cycle"
      source="estimate: the best rate seen, with a margin"/>
  <cache name="L2" size="1MiB" ways="16" line="64B" shared_by="1"
      source="the operating system, through hwloc"/>
  <cache name="L2" latency="14cycles" bandwidth="48B/cycle" store_bandwidth="48B/cycle"
      paging_ratio="1.3" overlaps="yes" misses_in_flight="90.1" inclusion="inclusive"
      prefetch="stream" prefetch_streams="32" prefetch_distance="65" prefetch_ramp="40KiB"
      source="measured: chains of loads, and vector loads and stores"/>
  <cache name="L2" best_bandwidth="67.2B/cycle"
      source="estimate: the best rate seen, with a margin"/>
  <cache name="L3" size="32MiB" ways="16" line="64B" shared_by="socket"
      source="the operating system, through hwloc"/>
  <cache name="L3" usable="0.91" spread="0.6" kept="0.9" latency="12.3ns" bandwidth="104GB/s"
      store_bandwidth="101GB/s" overlaps="yes" misses_in_flight="90.1" prefetch_streams="32"
      source="measured: chains of loads, and vector loads and stores"/>
  <cache name="L3" best_bandwidth="141GB/s" source="estimate: the best rate seen, with a margin"/>
  <tlb level="1" page="4KiB" entries="96" miss="7.02cycles" misses_in_flight="28.1"
      source="measured: a chain of loads, one to a page"/>
  <tlb level="2" page="4KiB" entries="4096" miss="153cycles" misses_in_flight="148"
      source="measured: a chain of loads, one to a page"/>
  <tlb level="1" page="2MiB" entries="96" miss="7.09cycles" misses_in_flight="28.3"
      source="measured: a chain of loads, one to a page"/>
  <tlb level="2" page="2MiB" entries="3072" miss="83.7cycles" misses_in_flight="272"
      source="measured: a chain of loads, one to a page"/>
  <interconnect latency="28.2ns" socket_latency="0ns"
      source="measured: a line passed between two cores"/>
  <interconnect bandwidth="150GB/s" source="measured: each core reading what another has written"/>
  <memory capacity="24681184KiB" source="the operating system, through hwloc"/>
  <memory latency="139ns" bandwidth="47.8GB/s" overlaps="yes" write_ratio="0.9" write_weight="0.2"
      store_bandwidth="31.7GB/s" duplex="1" streaming_bandwidth="42.8GB/s"
      streaming_duplex="0.498" source="measured: chains of loads, and vector loads and stores"/>
  <memory best_bandwidth="113.525GB/s" core_best_ratio="1.35"
      source="estimate: the best rate seen, with a margin"/>
  <memory frame="4KiB" source="measured: huge pages miss the TLB as small ones do"/>
  <openmp fork="452ns" barrier="213ns" source="measured: empty regions and barriers"/>
  <openmp doubling="213ns" source="estimate: one more barrier of two, as in a tree"/>
  <openmp dispatch="28.6cycles" source="measured: libgomp's dynamic,1 on one thread"/>
  <openmp contended_dispatch="14.1ns"
      source="measured: what libgomp's dynamic,1 adds to dynamic,4 on two cores"/>
  <openmp libomp_dispatch="1200cycles" source="measured: libomp's dynamic,1 on two cores"/>
</machine>
