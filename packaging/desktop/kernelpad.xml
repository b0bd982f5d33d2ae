<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Both types claim *.cu, so the contents decide, and other CUDA files stay with the user's editor. -->
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
  <mime-type type="text/x-kernelpad">
    <comment>Kernelpad playground</comment>
    <sub-class-of type="text/x-cuda"/>
    <icon name="kernelpad"/>
    <glob pattern="*.cu"/>
    <magic priority="60">
      <match type="string" offset="0" value="//| format"/>
      <match type="string" offset="0:16000" value="\n//| format"/>
    </magic>
  </mime-type>
</mime-info>
