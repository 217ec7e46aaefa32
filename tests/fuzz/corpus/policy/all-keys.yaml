gate:
  judge: [primary, memory]
  threshold: 1.5%
  catch: 4%
  rules:
    - {where: ['benchmark~par*', 'size>=4K'], metric: 'peak_*', threshold: 8%, catch: 12%}
    - {where: ['name=Flaky'], ignore: true}
  accepted:
    - {at: 3f9a1c2, where: ['benchmark=parse'], metric: wall_time, why: Input is now validated}
