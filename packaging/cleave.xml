<?xml version="1.0" encoding="UTF-8"?>
<!-- Newer systems know the first five. All know DXF, 3DS and LightWave. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/gltf-binary">
    <comment>glTF model</comment>
    <magic>
      <match type="string" value="glTF" offset="0"/>
    </magic>
    <glob pattern="*.glb"/>
    <glob pattern="*.vrm"/>
  </mime-type>
  <mime-type type="model/gltf+json">
    <comment>glTF model</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.gltf"/>
  </mime-type>
  <mime-type type="model/obj">
    <comment>OBJ model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.obj"/>
  </mime-type>
  <mime-type type="model/stl">
    <comment>STL model</comment>
    <glob pattern="*.stl"/>
  </mime-type>
  <mime-type type="model/3mf">
    <comment>3MF model</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.3mf"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <magic>
      <match type="string" value="ply\nformat " offset="0"/>
      <match type="string" value="ply\r\nformat " offset="0"/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>Collada model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <magic>
      <match type="string" value="Kaydara FBX Binary" offset="0"/>
    </magic>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/x-vtk">
    <comment>VTK data set</comment>
    <magic>
      <match type="string" value="# vtk DataFile" offset="0"/>
    </magic>
    <glob pattern="*.vtk"/>
    <glob pattern="*.vtp"/>
    <glob pattern="*.vtu"/>
  </mime-type>
  <mime-type type="model/x-point-cloud">
    <comment>Point cloud</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.xyz"/>
    <glob pattern="*.xyzn"/>
    <glob pattern="*.xyzrgb"/>
    <glob pattern="*.pts"/>
  </mime-type>
  <mime-type type="application/x-cleave">
    <comment>Compiled cleave scene</comment>
    <magic>
      <match type="string" value="\x89CLV\r\n" offset="0"/>
    </magic>
    <glob pattern="*.clv"/>
  </mime-type>
</mime-info>
