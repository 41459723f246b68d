<session sessioncode="1">
<general><gametype>Holdem NL $0.05/$0.10</gametype></general>
 <game gamecode="3005">
  <general>
   <players>
    <player seat="1" name="ann" chips="$10" dealer="0" win="$0" bet="$0.05"/>
    <player seat="2" name="bob" chips="$10" dealer="0" win="$0" bet="$0.50"/>
    <player seat="3" name="cat" chips="$10" dealer="1" win="$1.65" bet="$1.10"/>
   </players>
  </general>
  <round no="0">
   <action no="1" player="ann" type="1" sum="$0.05" cards="[cards]"/>
   <action no="2" player="bob" type="2" sum="$0.10" cards="[cards]"/>
  </round>
  <round no="1">
   <cards type="Pocket" player="cat">sA sK</cards>
   <action no="3" player="cat" type="23" sum="$0.50" cards=""/>
   <action no="4" player="ann" type="0" sum="$0" cards=""/>
   <action no="5" player="bob" type="3" sum="$0.40" cards=""/>
  </round>
  <round no="2">
   <cards type="Flop" player="">dK h7 s2</cards>
   <action no="6" player="bob" type="4" sum="$0" cards=""/>
   <action no="7" player="cat" type="5" sum="$0.60" cards=""/>
   <action no="8" player="bob" type="0" sum="$0" cards=""/>
  </round>
 </game>
</session>
