defaults:
- uct
- _self_
playouts: 28
