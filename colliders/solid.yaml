title: SoLID
reference: "SoLID's expected error of 0.0006 on the weak mixing angle"
note: 'The error is derived from that of the angle. The weight 0.84 in C_solid = C1_dis + 0.84 C2_dis has not been checked against a source.'
theory: present
measurements:
  - {observable: C_solid, error: 0.005}
