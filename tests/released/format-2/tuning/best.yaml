defaults:
- uct
- _self_
playouts: 14
