from lifed.cli import main

raise SystemExit(main())
