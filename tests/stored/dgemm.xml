<?xml version="1.0" encoding="UTF-8"?>
<model format="1" kind="level3" routine="gemm" title="General matrix product">
  <description>
    C = alpha op(A) op(B) + beta C by Goto's method. C is m x n, and op(A) is m x k.
  </description>
  <set precision="d" m="4000" n="4000" k="4000"/>
  <alias name="sgemm" precision="s"/>
  <alias name="cgemm" precision="c"/>
  <alias name="zgemm" precision="z"/>
</model>
