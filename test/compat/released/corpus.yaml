columns:
  - text
  - ca-bundle-and-proxy
  - collector-after-mesh
  - dedicated-nodes
  - guarded-annotation
  - java-agent
  - leaving-psp
  - log-sidecar
  - off-gpu-pool
  - quickstart
  - registry-cache
  - resource-tiers
  - safe-drains
  - scheduling-defaults
  - spot-nodes
  - sql-proxy
  - custom-mutator
  - shared-cluster
  - every-mutator
files:
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/adservice.yaml: E9B4TD QIAMrm -_kop1 ymqKoa 25j9Qx seTmvC MRMHb_ Do19YP GHnC9E OJERF- dZ0_DX UIptaX seTmvC g-3aoX seTmvC seTmvC Uk8tiy JMQhE9 Ar8_zL
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/cartservice.yaml: aGYzj6 uUvMg6 L7T9rF pKUj1k JofUCU FDdvCI 2BaMQL krwJGq 5sYC9U UzaJZV T2sCVh G3Ee-X FDdvCI enYcfJ FDdvCI FDdvCI jtjDqE xx3Gj_ By-dLy
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/checkoutservice.yaml: WDnE9I NKzmDB nifs-o cyZACX ziz_5W EbOfz- Yx-I9J JALRBT d1t77f YB1wzA MQp13j yldsTY EbOfz- sVE-ku EbOfz- EbOfz- 17gfik OGO0fq WfK19U
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/currencyservice.yaml: 5a6UXo qtE4bW SlLX9p vry6tS HudFeW Atr91E 6rMchH YrVOx2 08agiH WdWEln ZUEzBD Vs1opg Atr91E w8pzdo Atr91E Atr91E biJ2vI OJjzAd 5abHm5
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/emailservice.yaml: VEHiE2 EFSnUZ OlWGiC RpzRAf SLGviv _dEpGn co5z5- M_h1AI J8mega fNFQ-c 0LvuZw L0-14_ _dEpGn uQNeJL _dEpGn _dEpGn goTLgw fo_apf 8GR3XP
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/frontend.yaml: U87hm5 sGrOtn P_u6M0 Nd-p49 mPsDsO p0amjB uOIkwQ lJe6ic rgI-iX _otytj Dl1-sU slWZje p0amjB 5LOcLz p0amjB p0amjB 9YJ40m QlTgIZ grEgE_
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/loadgenerator.yaml: -bZxBU o29pgv XQYOq8 sQsQNc m8C91x d6jt9A FA7sM2 s5dpNU YJrfH8 g248Wj JT0kb9 DSI19e d6jt9A 5gebZ5 d6jt9A d6jt9A 3iZ8pM k_jac9 -It2nz
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/paymentservice.yaml: uv6xOe eVlvEQ ds8U0I OxSieD 88gk9L 4fw2gm YXKk7l yyEKet ppfByH 07K4qn H9bXJv 9mZrEo 4fw2gm -bp4hu 4fw2gm 4fw2gm V-X-V7 Z9Pi78 YHBAd3
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/productcatalogservice.yaml: 22w4Yx pnHQF_ 7jBxCE V9QCwC 8UItcT 52kuGH WJNXoe cGwCci YrIilu NftdlF MiKwog DPjbGL 52kuGH wykzZX 52kuGH 52kuGH DVenD4 uIxlo6 PYb53b
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/recommendationservice.yaml: sOre9f Op-g1K F01DsO 4ZviZX i1P5HP 4CwG-E -5h-48 kYbtfo Vdrfei Wgm4ns xS-lpN l-6NV8 4CwG-E X5QjhQ 4CwG-E 4CwG-E z6VVqJ iEhg7W xAjcIS
  GoogleCloudPlatform+microservices-demo/kubernetes-manifests/shippingservice.yaml: xOkcMz -pNGgu ThElhG inJgXm 1NxnpO 5QCku1 USCvkq XZ22xf IDy36Y d_NUuw BjMFVi a0hYxT 5QCku1 1rckRi 5QCku1 5QCku1 vyjw97 fgmk7P YJVe6W
  GoogleCloudPlatform+microservices-demo/kustomize/base/adservice.yaml: tQzQuT tFHq0F Ihk0w7 zkgGCP 4-eUry YVs4Oj 3c1NNs wACox1 d8w945 wECwd7 DdohL_ CuEGQO YVs4Oj bj0nj2 YVs4Oj YVs4Oj lfitmM -vKEOC fOhGa7
  GoogleCloudPlatform+microservices-demo/kustomize/base/cartservice.yaml: ienMxI ksoMQ4 MF21c6 d6LdI8 CWl8Pj CmVa7D PXUZSF TDx544 QJetPs yH-AKS 3jo74s evF0Od CmVa7D ZmSJXz CmVa7D CmVa7D eDkDgk 77E-RH MemViv
  GoogleCloudPlatform+microservices-demo/kustomize/base/checkoutservice.yaml: PmVeRk 9tlHTw QclPl6 Tn51Uz LiI28G NPyKdz 9f5QxH 9W_THI h7dvfA sL2w-T xJ81j1 9QAvM9 NPyKdz lNQ-V2 NPyKdz NPyKdz mVJr0- 3ZbKGT -X9qGK
  GoogleCloudPlatform+microservices-demo/kustomize/base/currencyservice.yaml: AIP0A8 mSs8IK srgtgk z44_uk VwVJ7Z KM8XRt M8Troy jLItcO EkSBt6 L2_AQ4 pMTpA7 EU3Cdo KM8XRt Ahb5H_ KM8XRt KM8XRt d_z4Kl hUBLGe ZI_53-
  GoogleCloudPlatform+microservices-demo/kustomize/base/emailservice.yaml: 6RvRLO b5Z4oi yFO28f vzqcCC _oyWpG sSgQKx qvIQhQ lD-a3P nUe_CB x4XHbl ymFP6G mjjj_D sSgQKx 212Vlz sSgQKx sSgQKx Cprfvj QHKMQr iAZyE-
  GoogleCloudPlatform+microservices-demo/kustomize/base/frontend.yaml: nbC4F0 VAkoKY YE9G4y cfekal wSK2sE OBQuf9 94DVAM 9Ak-0D xH9_n6 0iq1Sn 3e9WE8 BqaVTK OBQuf9 i2-gt_ OBQuf9 OBQuf9 H4NXg_ PVd3r0 B9BiFf
  GoogleCloudPlatform+microservices-demo/kustomize/base/loadgenerator.yaml: Xf3CJq tLeBx6 wL6R5i t7tlP6 98smXS Ea6799 XiwbA7 ERGFwC iNDp4V T31l6y eF9Q_E t5BarI Ea6799 VCgfAF Ea6799 Ea6799 eL17Ej 43aMUn 8BLlXJ
  GoogleCloudPlatform+microservices-demo/kustomize/base/paymentservice.yaml: HsRUQK ZdXU-P LsVubz Pp5ZpP AVDuDz -9H0gl ikhcxi Paf1N3 M_1d5o 0E0eMt EonMTo AtQPic -9H0gl rMBbGz -9H0gl -9H0gl PC3wW- 70ONPk gKkGNW
  GoogleCloudPlatform+microservices-demo/kustomize/base/productcatalogservice.yaml: pf_tO8 qS_lnj 4aAgN5 Lnq57o gb66Ga jTVcyn U8BVnq 98BDWo VQzQ5s o1UnsO 0Rf2lN He9wn4 jTVcyn HIfZ0i jTVcyn jTVcyn HnFbb_ 3Y6F82 U4GGzO
  GoogleCloudPlatform+microservices-demo/kustomize/base/recommendationservice.yaml: GVS9q3 5KbwF9 Wc2lgt qzB95s iiYTRt FCv3Eo iwja89 asvC3k mKhR9k EsDrmF KQ0iFJ kPLaXx FCv3Eo 87mkvm FCv3Eo FCv3Eo t6NAse tyxPcW oGD1OX
  GoogleCloudPlatform+microservices-demo/kustomize/base/shippingservice.yaml: V8QsPX qeEsE2 HtLc_6 zKfOhn I6_QIp nEeRQi -ivie6 x6xKRs WswSED ub5H5o -NigRk 1hfXlH nEeRQi CF47I7 nEeRQi nEeRQi vGDxMh 1Q4hRc ZTZTyD
  GoogleCloudPlatform+microservices-demo/release/kubernetes-manifests.yaml: NDtF2h JZuPdl _4wanH ULfv9f Su00kl WZHaor glEQUk t0Vg56 UuxOdG p-_fZ0 rualHG y8MLXp WZHaor JWeIoC WZHaor WZHaor 7s3Ufr LqCudf uRMj7O
  kubernetes+examples/AI/model-serving-tensorflow/deployment.yaml: Kw9bI2 mrUKIX 7AF-Fu rtkHcD js__tO vJjXeg EOjZIV gdy3wa 5zQcIy Sh1LiX AxKyAj nzElnh vJjXeg caSjrq vJjXeg vJjXeg 0A9Oow wTOV61 e8U-sN
  kubernetes+examples/AI/model-serving-tensorflow/pvc.yaml: tr8Hia B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd B6j6gd RlRT87
  kubernetes+examples/AI/vllm-deployment/hpa/prometheus-adapter.yaml: VLjrtu XKi3N8 fKeY11 39wzVJ -9QpPH 39wzVJ IedbAR 4E-4kv 99T5rv Zhb5_B QWehcK hgBQz_ 39wzVJ quLpIx 39wzVJ 39wzVJ E657qX 7vJ8BW Q6y35J
  kubernetes+examples/AI/vllm-deployment/vllm-deployment.yaml: YL8FlU qwjnuI X7ObET bxf4hM A-zi12 LjY2Ls NeajsR wxYfGl ro6qHh X12MxZ R-K2ct 6k6iUJ LjY2Ls sf4DJc LjY2Ls LjY2Ls Ni2Eql 5DRYDY ktTiX5
  kubernetes+examples/_archived/cluster-dns/dns-backend-rc.yaml: Pr1e8D UnLeu6 Q-iT2H Kh7QtJ PvAUqB OORcIC 2AojF5 rNeKEI wSqdqJ Xk-Sdd JGpVX2 wGbl9J OORcIC sLb0zM OORcIC OORcIC AXYMTW ptxiOZ REAyBf
  kubernetes+examples/_archived/cluster-dns/dns-frontend-pod.yaml: lJwSeI gEh4qj r1ZCjZ OksLie RcbWIf 5Jre8F BoVCJL 81vUwI i5nlpc ETEjXz 0_jebQ 7-FP1n 5Jre8F I3GAMN 5Jre8F 5Jre8F _r_kAp sLG-Uq tGMX9K
  kubernetes+examples/_archived/cockroachdb/cockroachdb-statefulset.yaml: 42fCJj oZXVl6 a9aDmc 7j0Vwg AkByWI EucwOu yyIbhJ MAIdE6 fEANQW dsbbKR b9CGdr R7Hrul 4XKxB9 icCjKb EucwOu EucwOu xPBxi3 A4c2tM V7uNAp
  kubernetes+examples/_archived/cpu-manager/be.yaml: 3UrT1J FnwVyB ALw6G1 0G1_RT ccScO7 aN2Nrx CbzZyJ qOlVno ehJCqg FuM_uC _QzXx- BqfBJF aN2Nrx rFiELw aN2Nrx aN2Nrx 8CUtu8 8O81Y_ l2dh2R
  kubernetes+examples/_archived/cpu-manager/exclusive-1.yaml: 80Gqfv JVbqmG VJmmEg 34hIZK 0OdA07 kG7YHy uk4919 WP7RfT 6qCFJb KN1Fy7 VakRtG aadwii kG7YHy _HfXg_ kG7YHy kG7YHy u1sHPq 8EnEsw _spivz
  kubernetes+examples/_archived/cpu-manager/exclusive-2.yaml: a2VSB4 -0qeqL xu3DbF 0DGMXs GLf3k1 fmmlXt zBDaZN jOj-rh GDHGGW b5ExYB eoviEp 9dwE4V fmmlXt 0VjLF5 fmmlXt fmmlXt QoqhL2 0gdR43 2VrMNS
  kubernetes+examples/_archived/cpu-manager/exclusive-3.yaml: 52N28B KKijY- wRxPBb 40fQoF FUQTY6 cORX8T GgzYt9 UGdSpn hMIPR_ ftOVTd 8B3gqT yA72AZ cORX8T QhD85b cORX8T cORX8T mVpUmq O4yYFK KJjzl1
  kubernetes+examples/_archived/cpu-manager/exclusive-4.yaml: SYpePt KDg5LZ eQtdAf jg5Wmr ritofx tBNj_w 9pKxXV KEAcVX mD-ecF lyW6_a LcoZhj 1-_Yqo tBNj_w r7IHMF tBNj_w tBNj_w T9i6pa 95CfBd MZDmBG
  kubernetes+examples/_archived/cpu-manager/shared.yaml: lNh_sG L149dH 5IRQY_ RYXhkM O2Va_D zkM4gE KM4pAO FowYj1 VEA2yl zewR-4 8LDJdA WmjksS zkM4gE OzgHTz zkM4gE zkM4gE ALDFM6 VJQcye 9cMsYk
  kubernetes+examples/_archived/elasticsearch/es-rc.yaml: KU3QYT 7tpXxX MqwwGN gwSvcN c9KsJ1 wyT26z dlte_z E2svCk J1oq-I rjKRBY K_ydP- 0uZZ-b wyT26z DDVmw5 wyT26z wyT26z 3ts6Xg 4sa4mJ ZWAu5d
  kubernetes+examples/_archived/elasticsearch/production_cluster/es-client-rc.yaml: 79Zi1e 3c7YCn g8dhBV JOC26X kLQpeI VHDldd nO2Hse sMZXyS wFCibQ qtZVoR zF7INH mIkOVm VHDldd 8Ga8EM VHDldd VHDldd l6sYOZ F2-2wI 96iJrg
  kubernetes+examples/_archived/elasticsearch/production_cluster/es-data-rc.yaml: ZnDzGM b8IJnW sZjs0f rhWGeT Gqmpue W4hg8t -VI6c8 lc4qJ7 PN629G zYUioK MJB5T7 J_ktxh W4hg8t qr7r5H W4hg8t W4hg8t x03P45 4lH_X5 eGG22S
  kubernetes+examples/_archived/elasticsearch/production_cluster/es-master-rc.yaml: ZiODul X_tOqd tQb5FH gmUHK- lAJU8h uit7pX 0hAIgi HCmA3I QbvfYi uRuX1b 0Tl6H5 jEb96N uit7pX RDuE5i uit7pX uit7pX zeSyMJ oYjxgF VN_RwV
  kubernetes+examples/_archived/explorer/pod.yaml: dxv8uZ 5J6Vju hHvevJ zfh0fg DXZsMJ 2g_tP7 8F-ony iP-4e4 mDUVt8 GGoSyR QmXgj3 kZu-PN 2g_tP7 zIPZXD 2g_tP7 2g_tP7 6aHbwu My2zLw yLagXH
  kubernetes+examples/_archived/https-nginx/nginx-app.yaml: WzQCjQ eTGRTK Yv5h01 fNm3NI 9kcEV1 cA_V4N pVHur9 Ycd9nk dgKk9K NAIudL F2qcIq 3pK9zM cA_V4N S7blTf cA_V4N cA_V4N Y1cnVB M7TWHn Z8Lfn8
  kubernetes+examples/_archived/javaee/mysql-pod.yaml: csq2Ii C9bXRs kkkyr3 TNcRGd EmBf7W CSkn_E 9lMeCM 6oDE7C QL1EPK jDwgrB AX8Rx_ 1NpX0L CSkn_E yYF-mK CSkn_E CSkn_E 3U-JXc p80OnU _4-bc5
  kubernetes+examples/_archived/javaee/wildfly-rc.yaml: y-cn7U D5uUNG -MdSNI bqs_hQ irtTZ_ w_GhKS D1xMgK QZQZj8 7MjeCl 0muTWb ht0mGc ccaeD5 w_GhKS _yEzUB w_GhKS w_GhKS ZcgsXR DP-sNb CRcNT5
  kubernetes+examples/_archived/javaweb-tomcat-sidecar/javaweb-2.yaml: -IQuHe NoZcjF w5-7vM Pyh-Fd 0lLtgg uMEpam 74eTMl jn3S74 F16kDd jv74Ei 1JzTS1 34mHsB uMEpam iz5y7j uMEpam uMEpam s5F9Mq dtXkme 2uhhBE
  kubernetes+examples/_archived/javaweb-tomcat-sidecar/javaweb.yaml: TI0CfE HvRole 60UoUa UN8ymi A8XZv3 NxIyt4 1x9bAX 9Jwm75 0NVuMj o2m1KP btd98T ZwleO8 NxIyt4 Fb6JQj NxIyt4 NxIyt4 tDXlrR M1-hUW YwUVMD
  kubernetes+examples/_archived/newrelic-infrastructure/newrelic-infra-daemonset.yaml: knl5Sc T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY
  kubernetes+examples/_archived/newrelic/newrelic-daemonset.yaml: XAWJlR nMvajm TC4lts f6jrdN trPRh_ 3VzRqL Ho0Ie_ -c8FwW qgmSR0 fk7xO5 oVwmal pTzq_a 3VzRqL jUSbFI 3VzRqL 3VzRqL 8A6_iz W-i_dT XU990O
  kubernetes+examples/_archived/nodesjs-mongodb/mongo-controller.yaml: VZAQRC alKv7k USVuPt 9UmHAl BxReqb AZd_fr Vr7kK5 4lbXr0 W-q1wk NcGvNB mtaaXO wG5Voq AZd_fr meWW5w AZd_fr AZd_fr acRRFc 283YhZ yPLUDt
  kubernetes+examples/_archived/nodesjs-mongodb/web-controller-demo.yaml: 9fKi99 DK1NHz ER2K5m CNsjHt dB1vu4 bKFuE4 BV_AKg Hs7dPt 7YSmxH pT-9eB aw1hWU 299O9M bKFuE4 5ohaYv bKFuE4 bKFuE4 fa8vNh hVJvEz ozslQO
  kubernetes+examples/_archived/nodesjs-mongodb/web-controller.yaml: _ePq3p voy2FP RyrEO8 lED_AT 2CiDAy G43W3k Rd3DZs ANkAgY BhxhvJ nzu2V2 3NBhAl 0n_XEd G43W3k 0M78_O G43W3k G43W3k A3OOEN udMC-z X48vDu
  kubernetes+examples/_archived/openshift-origin/etcd-controller.yaml: _5CtGf eXfCJT -CXrrn MGbfV5 1tX-JE kJTQXZ DWSZMP 98XYex 35BE_i 1cpWUp KcVWwY kxkPAi kJTQXZ byFcS4 kJTQXZ kJTQXZ lXHxqM cblQd4 BQNxpc
  kubernetes+examples/_archived/openshift-origin/etcd-discovery-controller.yaml: eUXHRs jg_zeP cuJUm1 fgv0pR C502tF wLh32g L92L7l yGJYoO f0nd_3 WkFKbi gf8Ptz 3oynB8 wLh32g MFMT1D wLh32g wLh32g iMn8kM vMUzef EZgbxT
  kubernetes+examples/_archived/openshift-origin/openshift-controller.yaml: R3IW6_ WLMIHc F0CMIc R-5zCU -mQfvM i5xAoW CF8ByJ 1nGOx_ 5Mo_Zc etu_j4 BXCDOy nEyYmy i5xAoW nk7iMF i5xAoW i5xAoW FjoWZh 9-g35n cfPzrf
  kubernetes+examples/_archived/persistent-volume-provisioning/cinder/example-pod.yaml: UWjbf3 LA9hrq fsowx3 QcKbYJ woCuxO fw5zGR QEThpW jLYxFd Ajw2Tq Gc80yL BFuzpj s1HZJV fw5zGR 5E8ExF fw5zGR fw5zGR 7N96z6 FNYFQC i9QMVa
  kubernetes+examples/_archived/persistent-volume-provisioning/quobyte/example-pod.yaml: CRDCpJ lEHWQM mIG8Ox Yp9eiR _iC9N_ 3-ByN0 5Fvk_o j1P5Eh k6Opd1 _1iHNF wWU6It ryVBBI 3-ByN0 x5gFNb 3-ByN0 3-ByN0 513tky 4p3Eci 60ZEf2
  kubernetes+examples/_archived/persistent-volume-provisioning/rbd/pod.yaml: xbWRzT xrJcj_ NjYQsN f_HzCS GRrWHK U8j1QL Qv8HCf ERKLwK 1YWnIg N82UiG d8L2ym gWWk9G U8j1QL IVM8IJ U8j1QL U8j1QL XsSqvc YYwXea jeqifP
  kubernetes+examples/_archived/selenium/selenium-hub-deployment.yaml: ZvTPou csrs_H XM3PIL 5w3eNV Mt6EH5 EFuKJf xNgEV0 GVFKXf 6-JyzF b59cRz 2xumn8 cKft9C EFuKJf wLgoOT EFuKJf EFuKJf Vm1hR4 dJZnBE BgMeIw
  kubernetes+examples/_archived/selenium/selenium-node-chrome-deployment.yaml: INdjpH kK-NFQ TuWWPf rdb4p5 q5fAGn KpfIo8 4K1Ra1 VKqsCV kSCuC1 cNebW6 MGt8vt uUkiYP KpfIo8 RKVCOf KpfIo8 KpfIo8 bcdFi_ vY5d1Q qD4MlU
  kubernetes+examples/_archived/selenium/selenium-node-firefox-deployment.yaml: YeLb52 IwCWet -qjYXi 09fMJf wUy0FA YfxELb BIiQ2i D1QkCh BE3Z-J zqK6Yp ZDvxjK HcY8G3 YfxELb HivEo8 YfxELb YfxELb bWGCNr jZN4Ow lsOENz
  kubernetes+examples/_archived/spark/spark-gluster/spark-master-controller.yaml: pTVP8G QHTHwD RVqMrh fw-AbF F5DCJr fw-AbF nShgLy joVUmR Yc5zaP 1QUoL9 XByY5B DjnK56 fw-AbF 8Q5ufm fw-AbF fw-AbF lmvBEL xaiCub _L7qHI
  kubernetes+examples/_archived/spark/spark-gluster/spark-worker-controller.yaml: 3R6dXK 2DuOU- _YxqIK _IZbdk vF3ks6 _IZbdk ZthwYr YiuKlu wafHxP 89jwLY g-D8nr CB6c2k _IZbdk esnKXU _IZbdk _IZbdk GgzOB3 XkBpYy 3f4Jdh
  kubernetes+examples/_archived/spark/spark-master-controller.yaml: gt3oUB I35Ih3 W17xkg LBa3tK 9Hu_Oo NeW5p6 GZQBT3 mjXsHS x8h9Kb puOq4q 2EOC1S Stcv0- NeW5p6 LJTa7G NeW5p6 NeW5p6 3qL4ec plr0m0 i3A_Ah
  kubernetes+examples/_archived/spark/spark-ui-proxy-controller.yaml: IIjkem aeP1cV dvd1fC 10qEIL pizanC L6GALk a0yyF8 VPWsSL furm2m 7pKjW_ fSbWed FSM4aH L6GALk tKZUg1 L6GALk L6GALk dild_6 iiWzfR p0B5RO
  kubernetes+examples/_archived/spark/spark-worker-controller.yaml: CAbcKu nV_nAF YREI5H 3ozv15 wf7En8 nE5WQd TYi4L6 9mEHyx 9fGI5u y19YhC h0R_mX giYRfD nE5WQd zNeMHw nE5WQd nE5WQd IsYddn Mk64ia QG0bwm
  kubernetes+examples/_archived/spark/zeppelin-controller.yaml: 4TlP6B aPXZhl 582D5Y KfN1zh foNZ7U qXAU86 mw5-1U cFBAQg m4OFDj pQlyc0 Y264d7 HUPtPe qXAU86 wOH6Gq qXAU86 qXAU86 IZzcKp B29oZ7 OR4duD
  kubernetes+examples/_archived/storage/hazelcast/hazelcast-deployment.yaml: H0jyV7 rennWd HVUKpr YSgbbx Z5WQF1 W8nwl0 mvYTPi HJbsQp HCrffj oFvNgZ AxXzlI tnWTDt W8nwl0 AS58q7 W8nwl0 W8nwl0 2JoR8k g8KqAU xy6BeA
  kubernetes+examples/_archived/storage/minio/minio-distributed-statefulset.yaml: AZT3ny IHYKIs N8Sc1p ZQhjDj YunFDI -0F__2 UYfON1 rHx48I wIdZbe XkbE7F GFVqcN YTB9PH -0F__2 8pmvJ7 -0F__2 -0F__2 rofJPd yVM76J dbfy4Y
  kubernetes+examples/_archived/storage/minio/minio-standalone-deployment.yaml: 0mUldC 4aUWH8 Ifx_Xs 401Wx_ TS_CIr L7Dzxl rWCvXa H_rsQb 1WpotM Mi5_H9 qKnI_0 TI6OR4 L7Dzxl JX6PCT L7Dzxl L7Dzxl y6Q14O ReZAiL VEN7Fu
  kubernetes+examples/_archived/storage/minio/minio-standalone-pvc.yaml: qCsv0h E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON E4vcON ttaTMh
  kubernetes+examples/_archived/storage/mysql-galera/pxc-node1.yaml: SJCmxU UYJRKg rQyWkz bkv9Nd Wuv0Lo KzS45V s9INaC F6dXYN y3Bcp0 dNVe18 Tkexpc nel-9k KzS45V SEo8Yy KzS45V KzS45V O169Wt lE84nB 4sObR6
  kubernetes+examples/_archived/storage/mysql-galera/pxc-node2.yaml: 2jR-TU JYnFXi m1kO31 xhjSrv xQEnC7 GAYNEC bToisG jxTsUH y-n0m9 WNYvDi ZZf4Lj 7OeihO GAYNEC EP4EYk GAYNEC GAYNEC orMnwY S7e40W YAV2cy
  kubernetes+examples/_archived/storage/mysql-galera/pxc-node3.yaml: HKNfmf BYq_97 Oa-Lb7 lK3yap i20kMm qUBOxi mitsmf XCBExi 7nxC7Z FvKQIZ iLNTou ZsBFuH qUBOxi PFAJtu qUBOxi qUBOxi qLu12R oCm3jr SkwEZg
  kubernetes+examples/_archived/storage/redis/redis-controller.yaml: JyKg4_ dQ3C9K 7LcdMv p-loBm rhf7mP upYG2N e2WR2- r7vG6- ylyn6y PAVjJk 2WF3vZ 8yypWP upYG2N XH_2i- upYG2N upYG2N IotE1d _3aTTb XFNW3D
  kubernetes+examples/_archived/storage/redis/redis-master.yaml: ngnKMt RSTUuH 6f416g Kzn8fw KLrEJJ LIUg5n ZY1zPT rdRykb RFANf9 aXWePj vWvwbO JSJh_i LIUg5n -tlkqf LIUg5n LIUg5n R7yedk W_WOgu PTUYol
  kubernetes+examples/_archived/storage/redis/redis-sentinel-controller.yaml: frr0lY BVg59B 0Ps3ty zS1Y65 v32q69 QKgEU- gAD9BC 4vsXDR lQhV6R kXn8FT yyYYxz 2EEwvA QKgEU- tuK138 QKgEU- QKgEU- AcxNym hdmglC YLFN8P
  kubernetes+examples/_archived/storage/rethinkdb/admin-pod.yaml: SR6lDN FFkrd2 ZsctNg JNmYME 6Zmb8q 8pJQGJ N64HPW rW_qXB l_pImU r9P0X2 1zzzA7 3PcGs7 8pJQGJ FzVL0I 8pJQGJ 8pJQGJ xD7bNe 4Or3gl SFZNH3
  kubernetes+examples/_archived/storage/rethinkdb/rc.yaml: wpC95G YeSLSq ekJ0w9 zDdPdJ pPOlKQ KiFDeg AE4Ixf 2SZa40 GU6iCg wq7Owm c_UwvY fqUJvh KiFDeg MDKQlc KiFDeg KiFDeg R9_VUO iPqEZI CSf4sx
  kubernetes+examples/_archived/storage/vitess/guestbook-controller.yaml: XeX3s3 9S4-RD tUhXEI wozmOn N95p-S lbpi3N UIPzRx TgNDMh nK-rZG tE41xS bFEXEG Q2HInm lbpi3N Oc-0yV lbpi3N lbpi3N qI5dAP 9eY1Jj 3SamYN
  kubernetes+examples/_archived/storage/vitess/vtctld-controller-template.yaml: Ybrhvz 7NEZni D71ctY fJhfzx TuEAaB TAiBgb pdQ4du jTPR-m Bk8GBc hptNxZ eK3uH- mKJ-xu TAiBgb xpg4oC TAiBgb TAiBgb jAP5Gk jgIDka 22_tN6
  kubernetes+examples/_archived/storage/vitess/vttablet-pod-template.yaml: MjpmOj ftzAgX pGxPV- uBv7pB rUBDTR fH0t3o r2J2Ni 00Tmrh pINMaa kuJKsi l9x8w8 qPnErP fH0t3o emPxWE fH0t3o fH0t3o Xu1agT II8VmU WHF6iD
  kubernetes+examples/_archived/storm/storm-worker-controller.yaml: 5NZr5o LwziQ1 Qi-fis nFIf0A 1wEIhZ sQhC-A ltJL6a QjIYeX 66Vhrz HzZ9Gj Ue8e0g y5_LW8 sQhC-A fFsWT_ sQhC-A sQhC-A JJP_9A oenlMG s57gVa
  kubernetes+examples/_archived/sysdig-cloud/sysdig-daemonset.yaml: s_Jukg QSdqug leYTpJ FuJ3AB puLtzl 2Fw8zl ICvxAZ zXmibK E-ooBu RjMFHx KLNGjR KZB9ye 2Fw8zl 4A1tB8 2Fw8zl 2Fw8zl BonrCu ZSVCfv C0V0Ad
  kubernetes+examples/_archived/sysdig-cloud/sysdig-rc.yaml: 4zlm82 -pT2hd 7k6tub J_xbjw lVLgEa KWZQEj WW8Mg7 N5R-Mh Ignuze GHmKVX WG1-MQ 7TLwhj KWZQEj zaf2fH KWZQEj KWZQEj i2i6QR Mq1Hgx jW3zHP
  kubernetes+examples/_archived/volumes/aws_ebs/aws-ebs-web.yaml: uMsGVP t_9ASn UOO0A2 eYJ3-u bYPkSk okktdC 9MjD03 UZ67Y9 m7skmf grxQH1 XpsAK2 d6nUQe okktdC hBQsZJ okktdC okktdC YxYty2 kyZoVC F7aQ9B
  kubernetes+examples/_archived/volumes/azure_disk/azure.yaml: wXcI0- urCoeB zBSqMA vQNoC_ 4jK_dK ZnFDJq U4WrMa ew4P6v ZtMPzU CFj4XS by0h6N R9kJGs ZnFDJq 82h_pJ ZnFDJq ZnFDJq 4zKJjh ZGiIkt d07jKB
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/account-specified-hdd/pod-uses-account-hdd.yaml: 6dbNL8 WBqB8H 7eUgke Mop43b Tt5YP4 B5NK-j 2WHwMX P4Agrr uQGubH Ee6FnS yDU83W Vcr1Am B5NK-j 6nRaBs B5NK-j B5NK-j wR4d4X WbfqcY X79Cu9
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/account-specified-hdd/pvc-on-account-hdd.yaml: hMrXlI mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG mCEaQG C9SDM8
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/dedicated-hdd/pod-uses-dedicated-hdd.yaml: pxCaDQ qw-jfo S5p2Me P6-xPO 6WWVdR 3DmcO9 5Nn7pj LnkAR5 -rLP1J vTnMOP TdBCqX g8mOkP 3DmcO9 ig0fkd 3DmcO9 3DmcO9 ZSzoRo 6z2EH- pmPOAm
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/dedicated-hdd/pvc-on-dedicated-hdd.yaml: 6I4kvw _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh _VLLFh Gr789A
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/shared-hdd/pod-uses-shared-hdd.yaml: ub5uBH QvDxtv cHWATh h9Q4tA hhwnB6 lTeoDS P3zdiA wupARm jgA0bs 73_uD0 MUYR8Q ktv3KQ lTeoDS 2pM8e- lTeoDS lTeoDS 2wPMPr ennTlo rSkZYm
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/shared-hdd/pvc-on-shared-hdd.yaml: 8EkbzU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU Sh82gU ytzU3D
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/shared-ssd/pod-uses-shared-ssd.yaml: C4i_GA s9BaXC gBwF1l Ofv1wn _jyq0I Lo8U8y _lIBJU dmgzJ4 2LwfZP 5lPb3I KXPlhY 6CkSLd Lo8U8y XSjShv Lo8U8y Lo8U8y ro5jhQ MydDmc 9MX3c9
  kubernetes+examples/_archived/volumes/azure_disk/claim/blob-based-disk/shared-ssd/pvc-on-shared-ssd.yaml: Mp6dTt oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK oLfNHK k02Gm1
  kubernetes+examples/_archived/volumes/azure_disk/claim/managed-disk/managed-hdd/pod-uses-managed-hdd.yaml: QH2zGG 7il8st vSQwe6 dkxvRq Myq3Om TjPVqK TAaSda 4x32rK S-tWWz riQTr2 hySH6T p4TICT TjPVqK _Hk0xb TjPVqK TjPVqK UQKbli D9aVcB xRDN5k
  kubernetes+examples/_archived/volumes/azure_disk/claim/managed-disk/managed-hdd/pvc-on-managed-hdd.yaml: 2fe35F yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 yrD2B3 y8WEOf
  kubernetes+examples/_archived/volumes/azure_disk/claim/managed-disk/managed-ssd/pod-uses-managed-ssd.yaml: f5wYrX MsL_9o AsDYsA tlP9m6 P56nob y1rC7M w8AaS_ stTJA9 mz3wcL hvYCCA zeereh 9xhbp3 y1rC7M 2FLQVC y1rC7M y1rC7M Y7EH3u s1BM36 m7S9F8
  kubernetes+examples/_archived/volumes/azure_disk/claim/managed-disk/managed-ssd/pvc-on-managed-ssd.yaml: 908IKp rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k rukx6k HHQqvX
  kubernetes+examples/_archived/volumes/azure_disk/static-provisioning/managed-disk/pod-uses-existing-managed-disk.yaml: sau4j3 FUzfnO BKor4o JEwJ9Y t_lvAd eLq2aF YnRWMs 6Wfn-r RGjP7v FqKkk2 g4eNvA LPOcWh eLq2aF kPMNrm eLq2aF eLq2aF AiB8vf HDaeCi w-o2NI
  kubernetes+examples/_archived/volumes/azure_file/azure-2.yaml: ATeDw5 Cdy4er 02dmMK FYeXAT HRfh1m Bqts43 bLjyAT ReOsR7 7qd7sT mvzATG wtd8Rd LLtJUx Bqts43 azAUo1 Bqts43 Bqts43 WQyaa_ FcXZPd 6TqVrv
  kubernetes+examples/_archived/volumes/azure_file/azure-pvc.yaml: 1xGOXv pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi pO_uvi A_FVda
  kubernetes+examples/_archived/volumes/azure_file/azure.yaml: PC5Vs3 69ymxv 568GJx AMz4VE q9QIwL cDExzl j6fd0x CDs9Rw GqWHf3 Dk5Bgz 74RMLS MXQuXl cDExzl qxH-92 cDExzl cDExzl LJLTyD GwEWQg HxcfCb
  kubernetes+examples/_archived/volumes/cephfs/cephfs-with-secret.yaml: YGautv SoJXDg _f8rof -20B6E NlbViz dCJYT8 MbHjeN ME0Ga2 6YrlKJ mqvGtg mhFfXw 03BLLL dCJYT8 Yd-f5H dCJYT8 dCJYT8 zWHO5A S1t270 GY2Wi9
  kubernetes+examples/_archived/volumes/cephfs/cephfs.yaml: tysrEA MlHnPd ya3mS0 3E5fuj gdjsgS OsPa7- QteIq9 4aq9Nr zQnCGV X1nkDH xcsbRv 5RIV8D OsPa7- PsYQi5 OsPa7- OsPa7- LYWmkI h0yCv2 GvgcpH
  kubernetes+examples/_archived/volumes/cinder/cinder-web.yaml: JQS2ea t1p63q Ftl1Nz UGdu5v 3Bo_b1 MCj35a 28F_LF y5IHcx 1856sj jGh_fW YJRKe6 tUpxjK MCj35a 7fUJzc MCj35a MCj35a MkiFvn 1OnwMf u9rC6s
  kubernetes+examples/_archived/volumes/fibre_channel/fc.yaml: 9UKL9t xon3MA ckeGCI NPd6Rs NLPA50 Wy61W4 caMC8h Wu-BX1 TVKcPG RcRbNS UiQLMw uoxQCx Wy61W4 F43bsk Wy61W4 Wy61W4 EOC_O9 J4xpu6 TIK7-o
  kubernetes+examples/_archived/volumes/flexvolume/deploy/ds.yaml: rmk0pv T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY T1PNoY
  kubernetes+examples/_archived/volumes/flexvolume/nginx-dummy-attachable.yaml: l2uUxV xbQmov qR8552 p2p745 hRzk-I p2p745 KcdUKV NLli_A WERb6j Cop_pd eZ1vCl POoA66 p2p745 Qgce20 p2p745 p2p745 jQaEdB GDDoGh u-jgYJ
  kubernetes+examples/_archived/volumes/flexvolume/nginx-dummy.yaml: sMAx6Y yGU_aD gVol9f d98rsa 4P5_RJ d98rsa 0xk4PG aoGTzC uUArHa BSRy0f NS1tLJ kBUbZP d98rsa 0FL2X6 d98rsa d98rsa 5MXtBR lrY5rG LcNGaZ
  kubernetes+examples/_archived/volumes/flexvolume/nginx-lvm.yaml: YNl8e- hk_D-V 0qibdX fbryht e-uBWp fbryht 8wKW9o aAALkt Ad-J1y RUO6zO sTd6KW xDx4U5 fbryht cr5rd5 fbryht fbryht 6NkVCJ E5H-Ff xP7kEV
  kubernetes+examples/_archived/volumes/flexvolume/nginx-nfs.yaml: c3zDWX zZdTVP k57Kza 7csep1 -0K1ZX 7csep1 7ik_JH PGYGJm V3VnWm Z68Ymm e8HZRB Oz35R3 7csep1 usjIA4 7csep1 7csep1 QWHEhI ym9nC1 I2LuHr
  kubernetes+examples/_archived/volumes/flocker/flocker-pod-with-rc.yml: 6xz_3J 6VoUww -7p1-3 xf-ONJ tV60V6 9sd6kR XyKfee AhBwxz Z7SZdB TJpLJP B1KefA uN3W_o 9sd6kR A7btvl 9sd6kR 9sd6kR waj5-h XBEmAU Ln0W9i
  kubernetes+examples/_archived/volumes/flocker/flocker-pod.yml: KOeKUA XJbKGJ S7arAb mtkarp 8c1rIP wA5O3k 3HVHrf jJov3o 0vGfog J9R72r O5n1Q2 _NqeoU wA5O3k RQP4EU wA5O3k wA5O3k iv8pCS n35Nyw rMiAA0
  kubernetes+examples/_archived/volumes/glusterfs/glusterfs-pod.yaml: NGeV6V gmug2- vOqb-h Ikq4YI gaGc8r WBApq8 VBVn65 4a196R qhdUsm VRf696 9KRtza wDt9bV WBApq8 cGnlXo WBApq8 WBApq8 QlQvyM wSUAXu yqhB7U
  kubernetes+examples/_archived/volumes/iscsi/iscsi-chap.yaml: RE3auD NE7GAB c3YIdV -8Xy41 A1OP9o fpoqZc E9AYza SSpPFd Qzawum YoIiwT kwBv2g GrPOhy fpoqZc 30N1vG fpoqZc fpoqZc 2upKTo nKJMB7 weTejM
  kubernetes+examples/_archived/volumes/iscsi/iscsi.yaml: zb3QhU GsqiAL SqPBBQ V_TBOd H7mrBd tTcA6q IHijTw mQCGd4 hvpw3D xttbDW p_JdRC DBXih- tTcA6q cTzxUD tTcA6q tTcA6q iM7VZ1 4Sm2wi M7Inp4
  kubernetes+examples/_archived/volumes/nfs/nfs-busybox-deployment.yaml: fXmZPy aYSeiD RSC-S0 RjpeUh PpsHNb DaxC3t i93EDm SmQ-EK -5Nej2 hLakUm C5Ik41 GuodEJ DaxC3t gxi9Vo DaxC3t DaxC3t 1bNZrG LqqyRE 9p39oV
  kubernetes+examples/_archived/volumes/nfs/nfs-pvc.yaml: wNAYgD NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ NWzFAZ cU8wo-
  kubernetes+examples/_archived/volumes/nfs/nfs-server-deployment.yaml: 1cie-7 jhZq58 8_vukn s1Yzdg 31e9C_ V0WuLx b-xqC_ AvtI7x xKmcSW WFs76m d8SroW VXZYcs V0WuLx 2n4aj0 V0WuLx V0WuLx V7wBdQ AN8Zf7 YzTife
  kubernetes+examples/_archived/volumes/nfs/nfs-web-deployment.yaml: HGGiB- QbN6yy pNaxkK -khe6v z8RvfJ -L9FXG CPy2H- Aeu2J_ M4kwlK o0S-RT bLn-dg gFycPj -L9FXG rIKZA3 -L9FXG -L9FXG tQV9xS lIC6a1 9IfpHA
  kubernetes+examples/_archived/volumes/nfs/provisioner/nfs-server-azure-pv.yaml: X-E4vQ nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- nolb3- Fp5vSc
  kubernetes+examples/_archived/volumes/nfs/provisioner/nfs-server-cdk-pv.yaml: R8NUY0 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 xsJvW8 3Iy-zn
  kubernetes+examples/_archived/volumes/nfs/provisioner/nfs-server-gce-pv.yaml: 6sqrsQ QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS QY7_VS HS__q-
  kubernetes+examples/_archived/volumes/portworx/portworx-volume-pod.yaml: afZs7M io86pO J4t6ax siJY__ 2idbMv cID0Ju byU5J6 mjSKiC D9uoYP cU3e1n bcs4aS 76OdP_ cID0Ju WAOxWd cID0Ju cID0Ju I-HBRU oJm96a I-LWcF
  kubernetes+examples/_archived/volumes/portworx/portworx-volume-pvc.yaml: 8lL3mK mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj mOkDyj sRwzx9
  kubernetes+examples/_archived/volumes/portworx/portworx-volume-pvcpod.yaml: 3_IbfQ CAP6Is NXO0BV xs-RNr cxuXxE NPYtYX M1zPCP AkEcEH pBnE7H jNW84p _7gN1L YJiuLq NPYtYX c6bi7n NPYtYX NPYtYX 6RFHEq Wnu-8k zW_cqE
  kubernetes+examples/_archived/volumes/portworx/portworx-volume-pvcsc.yaml: -PU64p tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc tJOsFc _SJw7_
  kubernetes+examples/_archived/volumes/portworx/portworx-volume-pvcscpod.yaml: t6ovTR N6DYBb DuDbP1 M0V6Ak dnt3d6 uP5eD3 dfys5w CMR4zE 7Yu6q1 axeNfl mjFbhv tsHC4Z uP5eD3 FKHQxB uP5eD3 uP5eD3 zCyKtV a9RIlL vqcAKm
  kubernetes+examples/_archived/volumes/quobyte/quobyte-pod.yaml: 1W0mMC jAab1w 5eYAcw 55lMSm MMBWdS Gr2z9S D38dG9 oz0Tvi 73YGHB E4VM73 moG_tO i6TdSi Gr2z9S migI_U Gr2z9S Gr2z9S 0Yi1lM M8lkf1 QCexES
  kubernetes+examples/_archived/volumes/rbd/rbd-with-secret.yaml: HtMxW1 1PhW1R STZvRD 0yioHc g96UAh SDbAWs Xl6Nyq 70yQe7 3vxOlg E3a0ei CyE7CT zKGlvf SDbAWs 8D_oqd SDbAWs SDbAWs sZsy-o ZaueUZ 32K5aP
  kubernetes+examples/_archived/volumes/rbd/rbd.yaml: bUwRz7 jkEc5t radpIO K-IkFz dHHI7v -srzjq E1tJbp XBsZr2 6d_XJY YqDObF 8Uwk6m 30DBc9 -srzjq 49JfKS -srzjq -srzjq OOuOOx KgUjcY 1uKTn6
  kubernetes+examples/_archived/volumes/scaleio/pod-sc-pvc.yaml: trUYjm 9b6Xyi aS2gAz KcS6of 6qhQqV 7RNTqj vvtpAm H5owtz jWPWL8 io6Yw3 0OLHcm ETtXca 7RNTqj _r2mkC 7RNTqj 7RNTqj 85JvOp V6jluy bUx9Yr
  kubernetes+examples/_archived/volumes/scaleio/pod.yaml: UEzjHI 2r24yP D8nMu1 -iYz0c Rvn4Tp bQWUCg V9yLuS AerNkO VvZbnM ZgTYvJ kvVwvT FYwgq8 bQWUCg R3HqKL bQWUCg bQWUCg 9v90qS YdrZBL oOOxF6
  kubernetes+examples/_archived/volumes/scaleio/sc-pvc.yaml: Vzq5ln P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU P3tzRU 2pLD67
  kubernetes+examples/_archived/volumes/storageos/storageos-pod.yaml: -_r_fb 7InQCK FpxM_w JI8kED 5U9cWy i8zGX9 Gaa8hT DFl7fw iIP8Sd uwVGPG 0P1NvV O5xwKL i8zGX9 DHt-qS i8zGX9 i8zGX9 6IepPL 7a8Dyb JTxphQ
  kubernetes+examples/_archived/volumes/storageos/storageos-pvc.yaml: -jjODy iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS iEt7vS qhv0UG
  kubernetes+examples/_archived/volumes/storageos/storageos-pvcpod.yaml: LitlBk BcWswY Is0IA6 Z3wIZI 4_EMcc liGkNs kmtt1S uhMOuM kzwZnE ypeuAM 5_s3zE yGlAbn liGkNs _77TY9 liGkNs liGkNs iJ3qyb LTtlFQ ZS7H2y
  kubernetes+examples/_archived/volumes/storageos/storageos-sc-pvc.yaml: SQoH0r TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW TIg9YW _xo08X
  kubernetes+examples/_archived/volumes/storageos/storageos-sc-pvcpod.yaml: OqO9dK LmeI8j -kt9aQ ZN6ZEY 8nbtXU MWhIK3 O9HfzT O4eito spXhkR DKDlFL cRa1Vk hG-jsq MWhIK3 nkjw_g MWhIK3 MWhIK3 XH6F7r JEuR1e INm24r
  kubernetes+examples/_archived/volumes/vsphere/deployment.yaml: uJ9owR Sm6mUr St0CQ7 1rn8m- sHGnXt NXY8K3 hq6XOP qKlQKs kSM8_M 3UOE_Q 2r21K6 67T1IJ NXY8K3 TAnCfj NXY8K3 NXY8K3 cTaxBS SE75Zd xJ1N8J
  kubernetes+examples/_archived/volumes/vsphere/simple-statefulset.yaml: -Ol4a3 jQEcYP DLsiln cUfdBK HXBNgX Khy5Up B3LDrn fwHTo2 GAdJWl NSfvQR x6K2Wb iEkb-- Khy5Up 5YfS7p Khy5Up Khy5Up EOZFBV TXSLPv Rg6khz
  kubernetes+examples/_archived/volumes/vsphere/vsphere-volume-pod.yaml: 7GM_8z pAgetX IiExFW TC0h9e 5xVn1Z fFLSh7 OQwT3q iMqO71 Ra4y0u ucLpVV cmj4Hg F7btZn fFLSh7 CFpJ0k fFLSh7 fFLSh7 k-JZ0z gKOsCz 2ms4n3
  kubernetes+examples/_archived/volumes/vsphere/vsphere-volume-pvcpod.yaml: uEwMaT 3AAbZk wq0UTd 7h9hMW luYe57 7yntb8 zgPEv5 ReZ-Ly 0KpIcU 85_yME 5UacOP pI-lRv 7yntb8 kxm5e5 7yntb8 7yntb8 qzflG2 aBh6H4 3jlJ3N
  kubernetes+examples/_archived/volumes/vsphere/vsphere-volume-pvcsc.yaml: 4H4iv- qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY qPXhYY GAhgA2
  kubernetes+examples/_archived/volumes/vsphere/vsphere-volume-pvcscpod.yaml: lpHMd2 BekAQ_ AEKwGa _P5_SI Q8nwhL ctVqnL um5i9o y2Uc6a _lxZpv dpOxpP CmClna kLdecx ctVqnL 6lP5Bu ctVqnL ctVqnL 2HIuJM jSKroh A26VfB
  kubernetes+examples/_archived/volumes/vsphere/vsphere-volume-pvcscvsanpod.yaml: OzPKUA xdzsR7 HuhsMD _qJJRz 7yonqz bvAv2N cjyrQM xUN8e2 7tLZcn nU7NsS WCQAvp oyDEhT bvAv2N MbYCf4 bvAv2N bvAv2N _5rAYu tb2ISY RdkRl5
  kubernetes+examples/databases/cassandra/cassandra-statefulset.yaml: Q_G5y3 nNXVI_ W4FddK oJHWza KnaiEO xaoU3- v3VumM LFf6sS 9637q0 EnQLf2 5KzGlX JlaMc0 xaoU3- UexwX1 xaoU3- xaoU3- RMzLnb SJ0nMG eclT_x
  kubernetes+examples/databases/mysql-cinder-pd/mysql.yaml: 9jejgR DobFb0 Vr1Q_N h_BLaO g5xkTA Zrj2XN vGl285 AEpwhW vZu277 Soj_PY AvT35n L6XGFY Zrj2XN eiNoaI Zrj2XN Zrj2XN d4uGc3 4h8aAW FWGr4K
  kubernetes+examples/web/guestbook-go/guestbook-controller.yaml: heAwbg eTSJpQ V_NsiB qXEi4S 2C_TjH 54fIkw T0D9GJ sWH-Ml K6JYkO iRFuVu ZD26Gy EnQa9_ 54fIkw ya-60l 54fIkw 54fIkw E-MuSh wt0nRE yYD97T
  kubernetes+examples/web/guestbook-go/redis-master-controller.yaml: F9P8PO Z9OYwN vkM6Eu zE2kxA cyXVZX JDn0vm ty9VWK 6SjRyU BEjLxI gFHPHZ y2F6p6 z5Nec1 JDn0vm 0XRf0u JDn0vm JDn0vm nOGUoM 169fNz xh0PLB
  kubernetes+examples/web/guestbook-go/redis-replica-controller.yaml: KTZqXr TVOnV6 KljyAA hKRGxr bUtYrT uTMNE3 tL6zMx EY5BxL 1UW7sL 0WQQoD SGM0RC LAwSj7 uTMNE3 _xrTs7 uTMNE3 uTMNE3 apJwZj 7SM1MU Z5eT-e
  kubernetes+examples/web/guestbook/all-in-one/frontend.yaml: rOdlSC U5k1m0 EywCPR iWRtSZ xH7Lne k55eag gZ-xLn 94SzKm TdF7y3 WRZ0_A hRXIS6 nVUvwa k55eag WSSoER k55eag k55eag h0X4x5 wnA7-V tlqEwT
  kubernetes+examples/web/guestbook/all-in-one/guestbook-all-in-one.yaml: pKDnur rMAxuV vOL-0s VCyhDt hrVLYf 66CJef rETtQe fO1vtk avlePs 5IRhCC gn9-tV hj8Ngk 66CJef 1iH7LJ 66CJef 66CJef B4VqRX QGdacT PuRVGo
  kubernetes+examples/web/guestbook/all-in-one/redis-replica.yaml: u4dzET 3yjjct f8YQG7 XsLHP8 pwB7mq 6Q8J40 Fi-Cj- nAUZlc vSHE9g Je4zjL Yx-Ti7 DlN6w2 6Q8J40 Ugxkoa 6Q8J40 6Q8J40 BYr8RW ibSCKD c8t0JT
  kubernetes+examples/web/guestbook/frontend-deployment.yaml: Kj7Nuq VK4Lf_ XKT4_v 5I9laW lfQyX- AFHZ4R VGuma3 cV4Pbx SUOkEA 6Tga4o QdcesD Wjv4Ow AFHZ4R VRuRe6 AFHZ4R AFHZ4R tSmBGs 3BV_QK MDEIbo
  kubernetes+examples/web/guestbook/legacy/frontend-controller.yaml: _SRiSp 5WCyvi lOymVr Fa3i9S Syvnim TyR_Xs v-YzYR fIGgwm NVAK_g XCnJO2 cX0Q-z w63j1C TyR_Xs dcZmnE TyR_Xs TyR_Xs m8TzZ_ su4Wd- L-u6X1
  kubernetes+examples/web/guestbook/legacy/redis-master-controller.yaml: eeiccb ZAARvp j_r3z8 J4cj-I j_BSGu MBRsCT z88G-c jw9Jfz HEtgmq jpFo5v GrxvR8 9dT5mo MBRsCT 9Eewlh MBRsCT MBRsCT v07su1 RZ_K4y QDiXes
  kubernetes+examples/web/guestbook/legacy/redis-replica-controller.yaml: 3GX38L dzG_sA DoSkvU cubYzv oNjVOP VUN4LC LkQvd0 AgG9MS QJziWe gLKW7U TwmWlE Mzw2p_ VUN4LC N6G-cw VUN4LC VUN4LC ky2H_4 -EcXOA 80MQMU
  kubernetes+examples/web/guestbook/redis-master-deployment.yaml: n3Gjgx mQ0WbX 9TN49b Bxllaa kn1ugN AFR38i DqKjwT LvzZK8 IA1w24 U_ujLV W03WM_ MMr3AY AFR38i VBCwEa AFR38i AFR38i UymskD gFbAqu GmCU3c
  kubernetes+examples/web/guestbook/redis-replica-deployment.yaml: XFcE3M 4_klAB hR0RJn dcwbf0 MsVWiA WTrMkA mw2HPA Dd2PMZ z5WH7g 9wxvli xswuBI DMMRbT WTrMkA j-6xyR WTrMkA WTrMkA I35T8m 7WrmLe 3ysQ4M
  kubernetes+ingress-nginx/deploy/grafana/deployment.yaml: TS8Rnz KHvXP9 BWQl-5 34SOhP u0ghHK 34SOhP BithwS K7IlSv NA_Vb4 Amu0J9 kFClhR 4BzesP 34SOhP X4wk69 34SOhP 34SOhP SN_lWZ zVcokb Nijqfo
  kubernetes+ingress-nginx/deploy/prometheus/deployment.yaml: 1kzMhg q6lAoY DrCIIU zPyGaf Gsdxpz l0n-4f Y16LJQ iLKSov r5pw4I stq9r9 zQwsnu obFE-D l0n-4f Mvxt51 l0n-4f l0n-4f dUhrvH RGCuLW YCayJG
  kubernetes+ingress-nginx/deploy/static/provider/aws/deploy.yaml: Oajk6P OdtBoh 4B2_91 srnAis aKiWup srnAis zaNwmR ocK8a3 CyVA6a 6vPy4J PrLTpN MQCbXo srnAis v_oOOY dBy9i6 srnAis P7ndoF wMQUGj 4MwoKU
  kubernetes+ingress-nginx/deploy/static/provider/aws/nlb-with-tls-termination/deploy.yaml: QbmmDt RUS5pU KAeAgM dSBCk_ n5rKaN dSBCk_ GeCCwS plBXm_ xl_enV mhkxiN KPIvJQ aE4e-X dSBCk_ bypoIF HMZ3z1 dSBCk_ fbs8pM 8ar3Kc D7PLpk
  kubernetes+ingress-nginx/deploy/static/provider/baremetal/deploy.yaml: oj50Vs MYYq_R F679sq Bf6qSv CfLWYp Bf6qSv ociYJV ODWiOW E8z_1u 7GhNGb jW1lgN LW_V7J Bf6qSv d4ns1b 6Lw9fo Bf6qSv bPnkR3 1i6EZi lVWRea
  kubernetes+ingress-nginx/deploy/static/provider/cloud/deploy.yaml: aoIwTb RGX7z4 4OfVn7 gBq90G HaBtQu gBq90G 1hWYhC 6WUOSx WumcN5 UmF7Ke RvgNsR 6raSSw gBq90G dE9b1y 9SA8dl gBq90G oP44qd gX1rWu 06_NNE
  kubernetes+ingress-nginx/deploy/static/provider/do/deploy.yaml: 3z3S0k tGvNmh O5Q8YL shB6dJ bGWjE- shB6dJ FysJP_ 05Dt-M KMqssT yN0W_3 AKQQ7_ xwrp8x shB6dJ pC9h67 RRGjGw shB6dJ eA7v0v 7Njtct smcKhb
  kubernetes+ingress-nginx/deploy/static/provider/exoscale/deploy.yaml: cMG8C_ nS0k1C Pv9yW7 N3z_D3 ISZkhf N3z_D3 U4ASQ2 qYSZI2 dhOLno UL5yw3 _5goJ9 6pFBOK N3z_D3 FJEpMP DVkJNR N3z_D3 FA6u9X QGAqmv f5lcHN
  kubernetes+ingress-nginx/deploy/static/provider/kind/deploy.yaml: MTzRu6 vaCLti dfc8kk JjRIOK geF_mD JjRIOK KK_nSS YMIu3v gc1lB5 iI2pt1 uVOpWq VobXhL JjRIOK 4c9xH3 d_oeEQ JjRIOK RvS46E zKqPI9 NUgKEk
  kubernetes+ingress-nginx/deploy/static/provider/oracle/deploy.yaml: jbluqh k2nCsM chLQBS 3Taprz hm6I_p 3Taprz HAySHO 2km7nU rgLjQv TLdOeS Whd739 7fowwn 3Taprz oNwyAq q4-JVZ 3Taprz o3J8z9 bDjuM6 NBDn6l
  kubernetes+ingress-nginx/deploy/static/provider/scw/deploy.yaml: 8PLCwp LzEb1H tQT99p w4ibKY EiiDCW w4ibKY S3yPJv pKoBcG B-evSj cVd3wY RZpSUB _gJuj4 w4ibKY Ga8eDF 9lM5VR w4ibKY y5u2Tl CZ--E2 Ian5KG
  kubernetes+ingress-nginx/docs/examples/auth/oauth-external-auth/oauth2-proxy.yaml: l-AoHW r9EGkV LvvVkW cd7ZoM UElZD9 cd7ZoM dYJSDw 4CaiB- w1O5RF 3Fs-RS HywFyF -fg5qN cd7ZoM 33_q3a cd7ZoM cd7ZoM Dp4y5r T0bvr7 sNxM_c
  kubernetes+ingress-nginx/docs/examples/auth/oauth-external-auth/vouch-proxy.yaml: _TA-M- swNvNG swNvNG uLNhQD swNvNG uLNhQD swNvNG swNvNG swNvNG swNvNG swNvNG swNvNG uLNhQD swNvNG uLNhQD uLNhQD swNvNG swNvNG swNvNG
  kubernetes+ingress-nginx/docs/examples/chashsubset/deployment.yaml: EsVouh YvTz0R 49m6J9 rrQI1q hcnZfH TaP1aB 7_OURc 7EO2wB RJPwa2 MR9k99 H7L4Nu 0YmXV5 TaP1aB yE1FQP TaP1aB TaP1aB PlUIPM WJxBrX qm9usj
  kubernetes+ingress-nginx/docs/examples/customization/custom-errors/custom-default-backend.yaml: b3kKYU C7et7Y JJzYrM JegiX5 Bl8gk4 DVnZAn SFXG6Y h7mk_R dgpAav yfhUWx HmZA0J GDD6ch DVnZAn OmiCU5 DVnZAn DVnZAn UG2Qmd yw34_M gbHi1e
  kubernetes+ingress-nginx/docs/examples/customization/external-auth-headers/auth-service.yaml: wlN-eG qPdbn0 Cq7Ody rOw7ld 7qPKti rOw7ld iDP4w1 FYUGP- fqsSwP 2dF8K2 CjPWu7 7De6dG rOw7ld RMzWjK rOw7ld rOw7ld NfoV_P BYHk-2 I4smD1
  kubernetes+ingress-nginx/docs/examples/customization/external-auth-headers/echo-service.yaml: KLkk4L uGRbhF Y96CPn mQG1C1 LQLBBp mQG1C1 8gEAgN IjbF7g q90KVe pEJn55 eQ9_Q9 _i7hGp mQG1C1 5Sx1Yq mQG1C1 mQG1C1 yC9maD rPbcve paorqo
  kubernetes+ingress-nginx/docs/examples/docker-registry/deployment.yaml: S70BQ2 Ss04ed F1CxKm dCUzjT sL9I_Y dCUzjT TR3W-r W9llaT 9z9d8s I-MzdZ iR99Qo gY6tqJ dCUzjT CB_VNs dCUzjT dCUzjT OQRJzM VRMptY H_VQRQ
  kubernetes+ingress-nginx/docs/examples/http-svc.yaml: S8E2XB MEzMLE FeBrls Ksn4iO Ti0XEY ssIqJK V5IcJl 8nLN63 JwHu36 WMpt6M Spc4_O kQKlCA ssIqJK 9EwpOO ssIqJK ssIqJK pBdG9E FUdnl_ n8z1oy
  kubernetes+ingress-nginx/docs/examples/multi-tls/multi-tls.yaml: mEUg_V -cK6jr N0KXvV gsX6ry xqz9qV rZ_KXW QbxtNm V5kG_p AwNa7Q MDhl7K jA8_Rx H51Lxr rZ_KXW dkQ7bS rZ_KXW rZ_KXW 8d1RCD 2HSCuQ Fbcfog
  kubernetes+ingress-nginx/docs/examples/static-ip/nginx-ingress-controller.yaml: PYMSz5 tTJE11 _RD2Ni 6B0aCG -y8JE3 6hinmC VJdnFn nhkz3M -k6DUw OMFbJD NC_Fc0 LW9ViD 6hinmC d6JuVa 6hinmC 6hinmC 05B5zi 5m3kdV _icDI6
  kubernetes-csi+csi-driver-host-path/deploy/kubernetes-1.34/hostpath/csi-hostpath-plugin.yaml: HNw8wu NkiVQb pMUF_U 7rNohM bfBjUi 7rNohM H0Mnci qaHkgv 7SqY3H Qi4YFK g2hGee 44hQpA 7rNohM 8wLZrY 7rNohM 7rNohM aBtaon YuPNQ5 9rVSGr
  kubernetes-csi+csi-driver-host-path/deploy/kubernetes-1.34/hostpath/csi-hostpath-testing.yaml: JT6eKO tdrlLC _QXWST w7LIJy X7JM0Y w7LIJy S12WSK oEjRT7 6Kc5J6 PBU978 yXA3Wn QFGSHr w7LIJy O0s2y3 w7LIJy w7LIJy FkelGs Lnjr32 _hDa4H
  kubernetes-csi+csi-driver-host-path/deploy/kubernetes-distributed/app-generic-ephemeral.yaml: 6BqMmk IQXRD5 mKCk7g hon7_Z toj6Y4 T5U7hC Axof6q b0XHiU 28Ahb0 iAHIjt jS8qLL YeK-BW T5U7hC 48WWkT T5U7hC T5U7hC AQokUn FleSG3 bSa9vi
  kubernetes-csi+csi-driver-host-path/deploy/kubernetes-distributed/hostpath/csi-hostpath-plugin.yaml: 12K4cN iRJITC wqbn0a zN6EFB lvCcVQ fEah-O 0EeKVq 7VcnLl k_76tf OPiLGl 2x0keL y6gqYA fEah-O uLM8CL fEah-O fEah-O 2qm_g6 Hi7wS- FW4iJX
  kubernetes-csi+csi-driver-host-path/deploy/kubernetes-distributed/hostpath/csi-hostpath-testing.yaml: U4UM1G hHqiTj aeH48l rRONHe zkRZ8j e2vRQ0 ceVIED 3cFzeo NCw40f hlx6XB 0qkW0c dHapa2 e2vRQ0 gB3fim e2vRQ0 e2vRQ0 jk3nfb c2VCk6 bF4Kpq
  kubernetes-csi+csi-driver-host-path/examples/csi-app-inline.yaml: oi0yY3 LHT0Lx 5z63S2 rrMqku lmpysl 2ot38h PVtS2S iqw9PL R2bw4O F_Gd1D FItdGs 8M6pTC 2ot38h --qqlX 2ot38h 2ot38h sRg1mx -JYAGh xYekUn
  kubernetes-csi+csi-driver-host-path/examples/csi-app.yaml: FzPlA5 JSFH4N 5gNREo fnrBcV FITW_2 6W7Za2 iNWWbr 9rFzK4 8iRAk1 eLba5O rcBJ8G sfqfAK 6W7Za2 FOwfCa 6W7Za2 6W7Za2 RsJpy8 cIJCch IBgN98
  kubernetes-csi+csi-driver-host-path/examples/csi-block-clone.yaml: SbvL6v hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG hpEUPG qNSJc_
  kubernetes-csi+csi-driver-host-path/examples/csi-block-pvc-restore.yaml: YIxlsO SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW SM8rqW PZM7bV
  kubernetes-csi+csi-driver-host-path/examples/csi-clone.yaml: cBIAc4 gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- gL_R1- JHWKQ1
  kubernetes-csi+csi-driver-host-path/examples/csi-pod-block.yaml: jtBBTV 1L6Rob 6HNR-9 VZbf_N Zf5TYs eq6h_s KuwEfE 7_Po7N LQfmML Eo4MCF vrwTV_ kB_2mu eq6h_s r1H2WQ eq6h_s eq6h_s AGlTgV OqU4H5 BU7CoS
  kubernetes-csi+csi-driver-host-path/examples/csi-pvc-block.yaml: Znsse8 aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO aw2VAO f3tcZz
  kubernetes-csi+csi-driver-host-path/examples/csi-pvc.yaml: pmyQd0 I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk I7deEk MK3iYc
  kubernetes-csi+csi-driver-host-path/examples/csi-restore.yaml: w0m5W9 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 I61uw3 9l9jfd
